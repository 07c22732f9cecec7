#include "io/benchmarks/setupcolumns.h"

#include "i18n/phrase.h"
#include "io/benchmarks/fields.h"
#include "io/table/tablereader.h"

#include <QString>

#include <algorithm>
#include <cmath>

namespace inferplan {
namespace {

/// Accepts "Batch (n)", "Batchgröße" and "infer_batch_size", but not a server's limit or the time of a batch.
bool namesBatch(const Words& name) {
    const bool mentionsBatch = (!name.list().empty() && name.list().front().starts_with("batch")) ||
                               (name.hasAny({"batch"}) && name.hasAny({"size", "sizes"})) || name.hasAny({"batchsize"});
    return mentionsBatch && !durationUnitIn(name) &&
           !name.hasAny({"batches", "time", "latency", "duration", "delay", "id", "index", "number", "count", "per",
                         "max", "maximum", "min", "preferred", "limit", "train"});
}

std::optional<std::size_t> batchColumn(const TableReader& table) {
    const auto usual =
        table.find({"batch", "batch size", "batchsize", "bs", "b", "items per batch", "images per batch"});
    return usual ? usual : table.find(namesBatch);
}

std::optional<std::size_t> shapeColumn(const TableReader& table) {
    const auto input = table.find({"input", "inputs", "input size", "input sizes"});
    if (input && shapeIn(table.columns()[*input].example).size() >= 3)
        return input;
    return table.find({"input shape", "input shapes", "shape", "shapes", "input dims", "dims"});
}

bool namesInputSize(const Words& name) {
    return name.hasAny({"imgsz", "resolution", "seqlen"}) ||
           (name.hasAny({"img", "image", "input", "seq", "sequence"}) && name.hasAny({"size", "len", "length"}));
}

/// Makes names that look the same equal, whatever kinds of space or accent they were typed with.
std::string nameAsItLooks(std::string_view cell) {
    QString name = QString::fromUtf8(cell).normalized(QString::NormalizationForm_KC);
    name.removeIf([](QChar c) { return c.category() == QChar::Other_Format; });
    return name.simplified().toStdString();
}

} // namespace

int countIn(TableReader& table, std::size_t column, int max) {
    const CellNumber count = table.number(column);
    std::string_view unit = count.unit;
    if (count.value < 1 || count.value > max || count.value != std::floor(count.value) || takeMultiplier(unit) != 1)
        table.refuseCell(column, phrase("is not a whole number from 1 to {}.", max));
    return static_cast<int>(count.value);
}

SetupColumns::SetupColumns(const TableReader& table)
    : m_batch(batchColumn(table)),
      m_model(table.find({"model", "model name", "network"})),
      m_shape(shapeColumn(table)),
      m_size(table.find(namesInputSize)),
      m_device(table.find({"device", "gpu", "instance", "instance type", "hardware", "cpu"})),
      m_gpus(table.find({"gpus", "num gpus", "n gpus", "gpu count", "number of gpus"})),
      m_cores(table.find({"cores", "cores used", "physical cores"})),
      m_precision(table.find({"precision", "dtype", "data type", "floating point"})),
      m_runtime(table.find({"runtime", "backend", "framework", "format", "engine"})),
      m_transfers(table.find({"includes transfers", "host transfers"})) {
    if (m_size == m_shape)
        m_size.reset();
    m_shapeHasBatch = m_shape && shapesStartWithBatch(table.fromStart());
    for (std::size_t column = 0; !batch() && !m_label && column < table.columns().size(); ++column) {
        if (table.columns()[column].kind == CellKind::Text && column != m_model && column != m_shape &&
            column != m_size)
            m_label = column;
    }
}

/// The first size of 3x224x224 is no batch. It is one where rows differ in nothing else, or before a picture's three.
bool SetupColumns::shapesStartWithBatch(TableReader rows) const {
    std::map<std::vector<int>, int> firstSizeOfRest;
    bool varies = false;
    bool allPictures = true;
    while (rows.next()) {
        const std::vector<int> shape = shapeIn(rows.cell(*m_shape));
        if (shape.size() < 2 || (m_batch && leadingNumber(rows.cell(*m_batch)) != shape.front()))
            return false;
        const auto entry = firstSizeOfRest.emplace(std::vector(shape.begin() + 1, shape.end()), shape.front()).first;
        varies = varies || entry->second != shape.front();
        allPictures = allPictures && shape.size() == 4 && (m_batch || shape.front() != 3);
    }
    return varies || allPictures;
}

bool SetupColumns::uses(std::size_t column) const {
    const std::optional<std::size_t> used[] = {m_batch, m_model, m_shape,     m_size,    m_device,
                                               m_gpus,  m_cores, m_precision, m_runtime, m_transfers};
    return std::ranges::find(used, std::optional(column)) != std::end(used);
}

TimedBatch SetupColumns::read(TableReader& table, Benchmark& benchmark) const {
    const auto text = [&table](std::optional<std::size_t> column) {
        return column && !isMissingValue(table.cell(*column)) ? nameAsItLooks(table.cell(*column)) : std::string();
    };
    TimedBatch measurement;
    RunSetup& setup = measurement.setup;
    setup.inputShape = m_shapeHasBatch ? shapeIn(table.cell(*m_shape)) : leadingShape(text(m_shape));
    if (m_shapeHasBatch) {
        measurement.batch = setup.inputShape.front();
        setup.inputShape.erase(setup.inputShape.begin());
    }
    if (m_batch)
        measurement.batch = countIn(table, *m_batch, limits::maxBatch);
    else if (m_shapeHasBatch)
        benchmark.note(phrase("The first size of each input shape is taken as the batch."));
    setup.model = text(m_model);
    setup.device = text(m_device);
    if (!text(m_cores).empty())
        setup.cores = countIn(table, *m_cores, limits::maxWorkers);
    measurement.workers = countAfter(text(m_gpus), "").value_or(1);
    setup.precision = precisionIn(text(m_precision));
    setup.runtime = runtimeIn(text(m_runtime));
    setup.includesTransfers = Words(text(m_transfers)).isAny({"yes", "true", "1"});
    if (!setup.precision && !text(m_precision).empty())
        benchmark.note(phrase("Some rows name a precision that the planner does not know."));
    // A runtime that the planner does not know makes no curve of its own, so the user must pick among such rows.
    const std::string label = m_label || setup.runtime ? text(m_label) : text(m_runtime);
    measurement.variant = withoutBlanks(label + " " + text(m_size));
    return measurement;
}

} // namespace inferplan
