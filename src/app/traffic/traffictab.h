#pragma once

#include "app/inputs/binder.h"
#include "app/plantabs/plantab.h"

#include <QTimer>

namespace inferplan {

struct Replay;
struct ReplayCharts;

namespace Ui {
class TrafficTab;
}

/// Replays the scenario whenever it changes, and edits what is replayed.
class TrafficTab : public PlanTab {
    Q_OBJECT

public:
    explicit TrafficTab(PlanService& plans, QWidget* parent = nullptr);
    ~TrafficTab() override;

    /// This is smaller than what the layout asks for, since a small tab shows fewer charts and labels.
    [[nodiscard]] QSize minimumSizeHint() const override { return {640, 200}; }

signals:
    /// The user wants to choose a file of traffic.
    void loadRequested();

protected:
    void showOverview(const std::shared_ptr<const Overview>& overview) override;
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    // In replayinputs.cpp.
    void bindTraffic();
    void bindFleet();
    void bindScaling();
    void bindBuying();

    /// Chooses which charts and labels to show, for the size of the tab and for the question.
    void arrange();
    void showRun(const Overview& overview);
    void startProgressDelay();
    void showWaiting();
    void showReplay(const Overview& overview, const Replay& played);
    /// `why` heads the tab, and `briefly` stands in for each chart that needs a replay.
    void showNoReplay(const QString& why, const QString& briefly);
    void showCharts(ReplayCharts charts);
    void showProgress(bool running);
    void cancelReplay();

    std::unique_ptr<Ui::TrafficTab> m_ui;
    Binder m_binder;
    QTimer m_progressDelay; ///< A quick replay takes the last one's place without a progress bar flashing between them.
};

} // namespace inferplan
