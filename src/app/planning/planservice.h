#pragma once

#include "app/planning/planworker.h"
#include "core/planning/analysis.h"
#include "core/replay/autoscaledbill.h"

#include <QTimer>

namespace inferplan {

class Document;

/// Keeps the answer to a document's scenario up to date, off the GUI thread.
class PlanService : public QObject {
    Q_OBJECT

public:
    explicit PlanService(Document& document, QObject* parent = nullptr);

    [[nodiscard]] Document& document() const { return m_document; }
    [[nodiscard]] const Catalog& catalog() const;

    /// The latest answer, which may be a moment behind the document; it holds its own scenario. Null before the first.
    [[nodiscard]] const std::shared_ptr<const Overview>& overview() const { return m_overview; }
    /// Whether overview() answers the document's scenario in full.
    [[nodiscard]] bool isCurrent() const { return m_current; }
    /// Those of the document's scenario. Null until they are known.
    [[nodiscard]] const std::shared_ptr<const Alternatives>& alternatives() const { return m_alternatives; }

    /// What the autoscaler makes of the recommended fleet. It is empty without one, and until its replay has finished.
    [[nodiscard]] const std::optional<AutoscaledBill>& autoscaledBill() const { return m_bill; }
    /// Whatever replays the document does so through this, from any thread.
    [[nodiscard]] ReplayCache& replays() { return m_replays; }

    /// What the user is kept waiting for. It stays Nothing for a wait that is too short to notice.
    enum class Wait {
        Nothing,
        Answer,  ///< Everything on show answers earlier inputs.
        Details, ///< The fleets are up to date, but the cost chart or the search of the catalog is not.
    };
    [[nodiscard]] Wait wait() const { return m_wait; }
    /// Ends the work that is under way. The wait lasts until the next edit or resume().
    void stop();
    void resume() { plan(); }
    [[nodiscard]] bool isStopped() const { return m_isStopped; }

    /// The answer that others are compared with. Null when none is pinned.
    [[nodiscard]] const std::shared_ptr<const Overview>& baseline() const { return m_baseline; }
    void setBaseline(std::shared_ptr<const Overview> baseline);

signals:
    void overviewChanged();
    void alternativesChanged();
    void baselineChanged();
    void waitChanged();
    void searchProgressed(double share);
    void failed(const QString& message);

private:
    struct Answer {
        std::shared_ptr<const Overview> overview;
        const Catalog* catalog = nullptr;
        Scenario asked;
    };

    void plan();
    void continueWith(std::shared_ptr<const Overview> partial);
    void publishArrived();
    void search();
    void replayAutoscaler();
    void setWait(Wait wait);

    Document& m_document;
    std::shared_ptr<const Overview> m_overview;
    std::shared_ptr<const Alternatives> m_alternatives;
    std::shared_ptr<const Overview> m_baseline;
    bool m_current = false;
    bool m_hasFleets = false; ///< The overview answers the document, though perhaps without its break-even.
    bool m_isStopped = false;
    Wait m_wait = Wait::Nothing;
    std::optional<Answer> m_arrived;
    QTimer m_untilWaitShows;
    QTimer m_frame;
    QTimer m_pause;
    std::optional<AutoscaledBill> m_bill;
    ReplayCache m_replays;
    PlanWorker m_quick;
    PlanWorker m_slow;
    PlanWorker m_replayer;
};

} // namespace inferplan
