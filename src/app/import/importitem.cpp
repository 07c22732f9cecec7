#include "app/import/importitem.h"

#include "present/import/preview.h"

#include <QCoreApplication>
#include <QProgressDialog>
#include <QThreadPool>
#include <QTimer>

#include <atomic>
#include <future>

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
    using namespace std::chrono_literals;
    constexpr int progressSteps = 1000;
    std::stop_source stop;
    const auto stepsRead = std::make_shared<std::atomic<int>>(0);
    const ReadProgress reading{stop.get_token(),
                               [stepsRead](double share) { *stepsRead = static_cast<int>(share * progressSteps); }};
    // The task owns all that it uses, so one that is cancelled can wind up unwatched.
    auto task = std::make_shared<std::packaged_task<std::vector<ImportItem>()>>(
        [copies = std::vector(items.begin(), items.end()), catalog, reading]() mutable {
            for (ImportItem& item : copies) {
                if (!reading.stop.stop_requested())
                    readItem(item, catalog, reading);
            }
            return std::move(copies);
        });
    std::future<std::vector<ImportItem>> result = task->get_future();
    QThreadPool::globalInstance()->start([task] { (*task)(); });

    if (result.wait_for(100ms) != std::future_status::ready) {
        QProgressDialog progress(QCoreApplication::translate("Import", "Reading…"),
                                 QCoreApplication::translate("Import", "Cancel"), 0, 0, window);
        progress.setWindowTitle(QCoreApplication::translate("Import", "Import"));
        QTimer watch;
        QObject::connect(&watch, &QTimer::timeout, &progress, [&] {
            if (result.wait_for(0ms) == std::future_status::ready) {
                progress.accept();
                return;
            }
            // Until a file reports its progress, and once it is all read, the bar only shows that work goes on.
            const int steps = *stepsRead;
            progress.setMaximum(steps > 0 && steps < progressSteps ? progressSteps : 0);
            if (progress.maximum() > 0)
                progress.setValue(steps);
        });
        watch.start(20ms);
        if (progress.exec() != QDialog::Accepted) {
            stop.request_stop();
            return false;
        }
    }
    std::ranges::move(result.get(), items.begin());
    return true;
}

} // namespace inferplan
