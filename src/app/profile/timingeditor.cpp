#include "app/profile/timingeditor.h"

#include "app/inputs/choices.h"
#include "core/hardware/peaks.h"
#include "io/scenario/checks.h"
#include "ui_timingeditor.h"

namespace inferplan {
namespace {

Choices timedDeviceChoices(const Catalog& catalog) {
    Choices choices;
    for (const auto& gpu : catalog.gpus)
        choices.push_back({gpu->id, toQt(gpu->name)});
    // People know a CPU by the instance families that have it.
    for (const auto& cpu : catalog.cpus) {
        QStringList families;
        for (const Instance& instance : catalog.instances) {
            if (instance.cpu == cpu && !families.contains(toQt(instance.family)))
                families.append(toQt(instance.family));
        }
        choices.push_back({cpu->id, toQt(cpu->name) + "   " + families.join(", ")});
    }
    return choices;
}

bool deviceRuns(const Device& device, Precision precision) {
    return device.gpu ? gpuPeak(*device.gpu, precision).has_value() : device.cpu && corePeak(*device.cpu, precision);
}

Choices timedPrecisionChoices(const Device& device) {
    Choices choices;
    for (const Precision precision : allPrecisions) {
        if (deviceRuns(device, precision))
            choices.push_back(choiceOf(precision));
    }
    return choices;
}

Choices timedRuntimeChoices(const Device& device) {
    const Runtime byDefault = device.gpu || device.cpu ? usualRuntime(device) : Runtime::OnnxRuntime;
    return MarketChoices::runtimes(device.gpu ? Side::Gpu : Side::Cpu, {}, byDefault);
}

std::optional<int> asWhole(std::optional<double> value) {
    return value ? std::optional(static_cast<int>(*value)) : std::nullopt;
}

} // namespace

QString timingLabel(const Timing& timing, const Catalog& catalog) {
    const Device device = deviceOfTiming(timing, catalog).value_or(Device{});
    const Cpu* cpu = catalog.cpu(timing.device);
    const std::string place = cpu ? cpu->name : timing.device;
    return toQt(joined({device.gpu ? device.gpu->name : place, device.gpu ? "" : formatCount(timing.cores, "core"),
                        displayName(timing.precision), timing.runtime ? displayName(*timing.runtime) : ""},
                       ", "));
}

TimingEditor::TimingEditor(QWidget* parent) : QWidget(parent), m_ui(std::make_unique<Ui::TimingEditor>()) {
    m_ui->setupUi(this);
    connectDevice();
    connectTimes();
}

TimingEditor::~TimingEditor() = default;

void TimingEditor::connectDevice() {
    m_ui->cores->setBounds({1, limits::maxWorkers, true});
    connect(m_ui->device, &ChoiceBox::chosen, this, [this](const std::string& id) {
        changeTimes([&] {
            m_draft.timing.device = id;
            fitToDevice();
        });
    });
    connect(m_ui->precision, &ChoiceBox::chosen, this, [this](const std::string& id) {
        changeTimes([&] { m_draft.timing.precision = enumNamed<Precision>(id).value(); });
    });
    connect(m_ui->runtime, &ChoiceBox::chosen, this,
            [this](const std::string& id) { changeTimes([&] { m_draft.timing.runtime = enumNamed<Runtime>(id); }); });
    connect(m_ui->cores, &NumberBox::edited, this,
            [this](std::optional<double> cores) { changeTimes([&] { m_draft.timing.cores = *asWhole(cores); }); });
    connect(m_ui->basis, &ChoiceBox::chosen, this, [this](const std::string& id) {
        m_draft.timing.basis = enumNamed<Basis>(id).value();
        m_draft.keepsOldBasis = false;
        announceChange();
    });
    connect(m_ui->timingSource, &QLineEdit::textEdited, this, [this](const QString& text) {
        m_draft.timing.source = text.toStdString();
        m_draft.keepsOldBasis = false;
        announceChange();
    });
}

void TimingEditor::connectTimes() {
    for (NumberBox* box : {m_ui->fixedTime, m_ui->itemTime})
        box->setBounds({0, inMilliseconds(limits::maxTime)});
    m_ui->knownUpTo->setBounds({1, limits::maxTimedBatch, true});
    connect(m_ui->tableForm, &QRadioButton::clicked, this, [this] { changeTimes([&] { m_draft.isTable = true; }); });
    connect(m_ui->lineForm, &QRadioButton::clicked, this, [this] { changeTimes([&] { m_draft.isTable = false; }); });
    connect(m_ui->points, &TimingGrid::edited, this,
            [this] { changeTimes([&] { m_draft.table = m_ui->points->typedRows(); }); });
    connect(m_ui->fixedTime, &NumberBox::edited, this,
            [this](std::optional<double> ms) { changeTimes([&] { m_draft.line.fixed = milliseconds(*ms); }); });
    connect(m_ui->itemTime, &NumberBox::edited, this,
            [this](std::optional<double> ms) { changeTimes([&] { m_draft.line.perItem = milliseconds(*ms); }); });
    connect(m_ui->knownUpTo, &NumberBox::edited, this,
            [this](std::optional<double> batch) { changeTimes([&] { m_draft.knownUpTo = asWhole(batch); }); });
    connect(m_ui->transfers, &QCheckBox::clicked, this,
            [this](bool included) { changeTimes([&] { m_draft.timing.includesTransfers = included; }); });
}

void TimingEditor::useCatalog(const Catalog& catalog) {
    m_catalog = &catalog;
    m_devices = timedDeviceChoices(catalog);
}

void TimingEditor::focusTimes() {
    m_ui->points->setCurrentCell(0, 0);
    m_ui->points->setFocus();
}

void TimingEditor::showDraft(TimingDraft draft, bool withTimes) {
    m_draft = std::move(draft);
    m_withTimes = withTimes;
    showFields();
}

void TimingEditor::changeTimes(const std::function<void()>& change) {
    const TimingDraft before = m_draft;
    change();
    if (m_draft != before)
        m_draft.dropOldBasis();
    announceChange();
}

void TimingEditor::announceChange() {
    showFields();
    emit edited(m_draft);
}

void TimingEditor::fitToDevice() {
    Timing& timing = m_draft.timing;
    const Device device = deviceOfTiming(timing, *m_catalog).value_or(Device{});
    if (!deviceRuns(device, timing.precision))
        timing.precision = Precision::Fp32;
    const Choices runtimes = timedRuntimeChoices(device);
    if (timing.runtime && std::ranges::find(runtimes, choiceId(*timing.runtime), &Choice::id) == runtimes.end())
        timing.runtime.reset();
    if (device.gpu)
        timing.cores = 1;
    else
        timing.includesTransfers = false;
}

void TimingEditor::showFields() {
    const Timing& timing = m_draft.timing;
    const Device device = deviceOfTiming(timing, *m_catalog).value_or(Device{});
    Choices runtimes = timedRuntimeChoices(device);
    m_ui->runtime->showChoices(runtimes, timing.runtime ? choiceId(*timing.runtime) : runtimes.front().id);
    m_ui->device->showChoices(m_devices, timing.device);
    m_ui->precision->showChoices(timedPrecisionChoices(device), choiceId(timing.precision));
    m_ui->basis->showChoices(allChoices<Basis>({}), choiceId(timing.basis));
    m_ui->cores->showValue(timing.cores);
    m_ui->deviceForm->setRowVisible(m_ui->cores, device.gpu == nullptr);
    m_ui->times->setVisible(m_withTimes);
    m_ui->transfers->setVisible(device.gpu != nullptr);
    m_ui->transfers->setChecked(timing.includesTransfers);
    (m_draft.isTable ? m_ui->tableForm : m_ui->lineForm)->setChecked(true);
    m_ui->tablePage->setVisible(m_draft.isTable);
    m_ui->linePage->setVisible(!m_draft.isTable);
    m_ui->fixedTime->showValue(inMilliseconds(m_draft.line.fixed));
    m_ui->itemTime->showValue(inMilliseconds(m_draft.line.perItem));
    m_ui->knownUpTo->showValue(m_draft.knownUpTo);
    if (m_ui->timingSource->text() != toQt(timing.source)) {
        m_ui->timingSource->setText(toQt(timing.source));
        m_ui->timingSource->home(false);
    }
    m_ui->points->showRows(m_draft.table);
}

} // namespace inferplan
