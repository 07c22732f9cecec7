// Drags the real window's sliders with mouse events, 60 times a second, and measures how well the answer keeps up.
// It uses the display if there is one. Usage: drag_benchmark [SCENARIO]

#include "app/widgets/theme.h"
#include "app/window/mainwindow.h"
#include "io/builtin/builtin.h"

#include <QApplication>
#include <QSettings>
#include <QSlider>
#include <QTemporaryDir>
#include <QTest>

#include <fmt/core.h>

#include <ctime>
#include <deque>
#include <sys/resource.h>

namespace inferplan {
namespace {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

double threadMilliseconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

double quantile(std::vector<double> samples, double share) {
    std::ranges::sort(samples);
    return samples.empty() ? 0 : samples[static_cast<std::size_t>(share * static_cast<double>(samples.size() - 1))];
}

/// For each edit, the time until the cards and charts of that edit, or of a later one, have been painted.
class LagMeter : public QObject {
public:
    explicit LagMeter(MainWindow& window) {
        connect(&window.document(), &Document::changed, this,
                [this](const Scenario& scenario) { m_waiting.emplace_back(Clock::now(), scenario); });
        connect(&window.plans(), &PlanService::overviewChanged, this, [this, &window] {
            // The charts redraw on timers that were started before this one.
            QTimer::singleShot(1, Qt::PreciseTimer, this, [this, shown = window.plans().overview()] {
                QApplication::sendPostedEvents(nullptr, QEvent::UpdateRequest);
                settle(shown->scenario);
            });
        });
    }

    [[nodiscard]] const std::vector<double>& lags() const { return m_lags; }
    [[nodiscard]] bool isSettled() const { return m_waiting.empty(); }

private:
    using Edit = std::pair<Clock::time_point, Scenario>;

    void settle(const Scenario& shown) {
        const auto answered = std::ranges::find(m_waiting, shown, &Edit::second);
        if (answered == m_waiting.end())
            return;
        for (auto edit = m_waiting.begin(); edit <= answered; ++edit)
            m_lags.push_back(Milliseconds(Clock::now() - edit->first).count());
        m_waiting.erase(m_waiting.begin(), answered + 1);
    }

    std::deque<Edit> m_waiting;
    std::vector<double> m_lags;
};

/// From one end to the other and back, two pixels a frame. Returns the GUI thread's CPU time in each frame.
std::vector<double> sweep(QSlider& slider) {
    std::vector<double> work;
    const int frames = slider.width();
    const auto pointAt = [&](int frame) { return QPoint(2 * std::min(frame, frames - frame), slider.height() / 2); };
    QTest::mousePress(&slider, Qt::LeftButton, {}, pointAt(0));
    QEventLoop loop;
    QTimer pace;
    pace.setTimerType(Qt::PreciseTimer);
    double before = threadMilliseconds();
    QObject::connect(&pace, &QTimer::timeout, [&] {
        const double now = threadMilliseconds();
        work.push_back(now - std::exchange(before, now));
        QTest::mouseMove(&slider, pointAt(static_cast<int>(work.size())));
        if (std::ssize(work) == frames)
            loop.quit();
    });
    pace.start(16);
    loop.exec();
    QTest::mouseRelease(&slider, Qt::LeftButton, {}, pointAt(frames));
    return work;
}

bool measure(MainWindow& window, const char* sliderName, const char* title) {
    if (!QTest::qWaitFor([&] { return window.plans().alternatives() != nullptr; }, 60'000))
        return false;
    const LagMeter meter(window);
    const std::vector<double> work = sweep(*window.findChild<QSlider*>(sliderName));
    if (!QTest::qWaitFor([&] { return meter.isSettled(); }, 60'000))
        return false;
    fmt::print("{:<12} {:>6} {:>10.1f} {:>7.1f} {:>6} {:>10.1f} {:>7.1f}\n", title, work.size(), quantile(work, 0.5),
               quantile(work, 0.95), meter.lags().size(), quantile(meter.lags(), 0.5), quantile(meter.lags(), 0.95));
    return true;
}

int run(const QStringList& files) {
    applyTheme(Theme::Light);
    MainWindow window(builtinCatalog());
    window.resize(1366, 768);
    window.show();
    for (const QString& path : files)
        window.files().openFile(path);
    const Scenario start = window.document().scenario();
    fmt::print("{:<12} {:>25} {:>25}\n", "", "GUI thread, ms a frame", "Up to date after, ms");
    fmt::print("{:<12} {:>6} {:>10} {:>7} {:>6} {:>10} {:>7}\n", "Slider", "frames", "median", "p95", "edits", "median",
               "p95");
    for (const auto& [name, title] : {std::pair("peakSlider", "Peak"), std::pair("batchSlider", "Batch limit")}) {
        if (!measure(window, name, title)) {
            fmt::print(stderr, "The answer did not come within a minute.\n");
            return 1;
        }
        window.document().reset(start);
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print("Peak memory: {:.0f} MB, on the {} platform\n", static_cast<double>(usage.ru_maxrss) * 1024 / 1e6,
               QApplication::platformName().toStdString());
    return 0;
}

} // namespace
} // namespace inferplan

int main(int argc, char** argv) {
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    const QTemporaryDir settings;
    QSettings::setDefaultFormat(QSettings::IniFormat);
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, settings.path());
    const QApplication application(argc, argv);
    return inferplan::run(QApplication::arguments().mid(1));
}
