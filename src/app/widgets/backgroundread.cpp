#include "app/widgets/backgroundread.h"

#include <QCoreApplication>
#include <QProgressDialog>
#include <QThreadPool>
#include <QTimer>

#include <atomic>
#include <future>

namespace inferplan {

bool readInBackground(QWidget* window, const QString& title, std::function<void(const ReadProgress&)> read) {
    using namespace std::chrono_literals;
    constexpr int progressSteps = 1000;
    std::stop_source stop;
    const auto stepsRead = std::make_shared<std::atomic<int>>(0);
    const ReadProgress reading{stop.get_token(),
                               [stepsRead](double share) { *stepsRead = static_cast<int>(share * progressSteps); }};
    auto task = std::make_shared<std::packaged_task<void()>>([read = std::move(read), reading] { read(reading); });
    std::future<void> result = task->get_future();
    QThreadPool::globalInstance()->start([task] { (*task)(); });

    if (result.wait_for(100ms) != std::future_status::ready) {
        QProgressDialog progress(QCoreApplication::translate("Import", "Reading…"),
                                 QCoreApplication::translate("Import", "Cancel"), 0, 0, window);
        progress.setWindowTitle(title);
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
    result.get();
    return true;
}

} // namespace inferplan
