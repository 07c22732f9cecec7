#include "app/planning/planworker.h"

#include "app/document/document.h"
#include "io/builtin/builtin.h"

namespace inferplan {
namespace {

/// A task that has run this long is not keeping up with a drag, and would only delay the answer that is wanted.
constexpr std::chrono::milliseconds longestFollowingTask(400);

} // namespace

PlanWorker::PlanWorker(const Document& document, OnNewTask onNewTask, QObject* parent)
    : QObject(parent), m_document(document), m_onNewTask(onNewTask) {}

PlanWorker::~PlanWorker() {
    const std::scoped_lock lock(m_mutex);
    m_waiting.reset();
    m_stop.request_stop();
}

void PlanWorker::cancel() {
    {
        const std::scoped_lock lock(m_mutex);
        m_waiting.reset();
        m_stop.request_stop();
    }
    m_oldestWanted = m_latest + 1;
    setBusy(false);
}

void PlanWorker::reportProgress(double share) {
    QMetaObject::invokeMethod(this, [this, share] { emit progressed(share); }, Qt::QueuedConnection);
}

void PlanWorker::submit(Work work) {
    ++m_latest;
    if (m_onNewTask == OnNewTask::Cancel)
        m_oldestWanted = m_latest;
    {
        const std::scoped_lock lock(m_mutex);
        m_waiting = Task{std::move(work), m_latest, &m_document.catalog()};
        if (m_onNewTask == OnNewTask::Cancel || std::chrono::steady_clock::now() - m_started > longestFollowingTask)
            m_stop.request_stop();
    }
    if (!m_thread.joinable())
        m_thread = std::jthread([this](const std::stop_token& closing) { serve(closing); });
    m_wake.notify_one();
    setBusy(true);
}

void PlanWorker::serve(const std::stop_token& closing) {
    std::optional<Planner> planner;
    std::unique_lock lock(m_mutex);
    while (m_wake.wait(lock, closing, [this] { return m_waiting.has_value(); })) {
        const Task task = *std::exchange(m_waiting, std::nullopt);
        m_stop = {};
        m_started = std::chrono::steady_clock::now();
        const std::stop_token stop = m_stop.get_token();
        lock.unlock();

        Delivery delivery;
        try {
            if (!planner || &planner->catalog() != task.catalog)
                planner.emplace(*task.catalog, builtinCalibration());
            planner->stopOn(stop);
            delivery = task.work(*planner, stop);
        } catch (const Cancelled&) {
            delivery = nullptr;
        } catch (const std::exception& error) {
            delivery = [this, message = QString::fromUtf8(error.what())] { emit failed(message); };
        }
        QMetaObject::invokeMethod(
            this, [this, number = task.number, delivery = std::move(delivery)] { finish(number, delivery); },
            Qt::QueuedConnection);
        lock.lock();
    }
}

void PlanWorker::finish(std::uint64_t number, const Delivery& delivery) {
    if (delivery && number >= m_oldestWanted)
        delivery();
    if (number == m_latest)
        setBusy(false);
}

void PlanWorker::setBusy(bool busy) {
    if (std::exchange(m_busy, busy) != busy)
        emit busyChanged(busy);
}

} // namespace inferplan
