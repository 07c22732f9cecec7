#include "app/import/importitem.h"

#include "app/widgets/backgroundread.h"
#include "present/import/preview.h"

#include <QCoreApplication>

#include <algorithm>
#include <memory>

namespace inferplan {
namespace {

void readItem(ImportItem& item, const Catalog& catalog, const ReadProgress& progress) {
    ImportHints hints = item.hints;
    hints.progress = progress;
    item.imported.reset();
    item.problem.clear();
    try {
        item.imported = item.pasted
                            ? importText(*item.pasted, item.origin, catalog, item.hints.answers, item.hints.shape)
                            : importFile(item.origin, catalog, hints);
    } catch (const OpenQuestion& open) {
        std::erase_if(item.questions, [&open](const Question& asked) { return asked.doubt == open.question().doubt; });
        item.hints.answers.erase(open.question().doubt);
        item.questions.push_back(open.question());
    } catch (const std::exception& error) {
        item.problem = importProblem(error);
    }
}

} // namespace

std::string importProblem(const std::exception& error) {
    return describeImportProblem(error, QCoreApplication::translate("Import", "the Hardware tab").toStdString());
}

void ImportItem::answer(Doubt doubt, const std::string& choice) {
    while (questions.back().doubt != doubt) {
        hints.answers.erase(questions.back().doubt);
        questions.pop_back();
    }
    hints.answers[doubt] = choice;
}

bool readItems(std::span<ImportItem> items, const Catalog& catalog, QWidget* window) {
    const auto copies = std::make_shared<std::vector<ImportItem>>(items.begin(), items.end());
    const auto read = [copies, catalog](const ReadProgress& reading) {
        for (ImportItem& item : *copies) {
            if (!reading.stop.stop_requested())
                readItem(item, catalog, reading);
        }
    };
    if (!readInBackground(window, QCoreApplication::translate("Import", "Import"), read))
        return false;
    std::ranges::move(*copies, items.begin());
    return true;
}

} // namespace inferplan
