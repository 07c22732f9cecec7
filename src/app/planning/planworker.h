#pragma once

#include "core/planning/planner.h"

#include <QObject>

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace inferplan {

class Document;

/// Runs tasks on a thread with a planner of its own. The latest task wins: it replaces any that waits.
class PlanWorker : public QObject {
    Q_OBJECT

public:
    /// What a new task does to the one that is running.
    enum class OnNewTask {
        Cancel, ///< Stops it and drops its result.
        Finish, ///< Lets it deliver, so that results keep coming during a drag. A slow one is still stopped.
    };

    /// A task plans with the catalog that the document has when the task is given. The document must outlive the worker
    /// and its results. The thread starts with the first task.
    explicit PlanWorker(const Document& document, OnNewTask onNewTask = OnNewTask::Cancel, QObject* parent = nullptr);
    ~PlanWorker() override;

    /// `compute(Planner&, std::stop_token)` runs on the worker's thread, so it must capture copies. It may throw
    /// Cancelled. `deliver(result)` then runs on this object's thread, unless the task was cancelled meanwhile.
    template <class Compute, class Deliver>
    void run(Compute compute, Deliver deliver) {
        submit([compute = std::move(compute), deliver = std::move(deliver)](Planner& planner,
                                                                            const std::stop_token& stop) -> Delivery {
            return [result = compute(planner, stop), deliver]() mutable { deliver(std::move(result)); };
        });
    }

    void cancel();
    /// Until the latest task has been delivered or cancelled.
    [[nodiscard]] bool isBusy() const { return m_busy; }

    /// For a task to call, from its thread, with the share that it has done. It emits progressed().
    void reportProgress(double share);

signals:
    void busyChanged(bool busy);
    void progressed(double share);
    /// A task threw.
    void failed(const QString& message);

private:
    using Delivery = std::function<void()>;
    using Work = std::function<Delivery(Planner&, const std::stop_token&)>;

    struct Task {
        Work work;
        std::uint64_t number = 0;
        const Catalog* catalog = nullptr;
    };

    void submit(Work work);
    void serve(const std::stop_token& closing);
    void finish(std::uint64_t number, const Delivery& delivery);
    void setBusy(bool busy);

    const Document& m_document;
    OnNewTask m_onNewTask;
    bool m_busy = false;
    std::uint64_t m_latest = 0;
    std::uint64_t m_oldestWanted = 0;

    std::mutex m_mutex; ///< Guards the three below it.
    std::optional<Task> m_waiting;
    std::stop_source m_stop;
    std::chrono::steady_clock::time_point m_started;
    std::condition_variable_any m_wake;
    std::jthread m_thread;
};

} // namespace inferplan
