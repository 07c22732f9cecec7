#pragma once

#include "app/profile/timingdraft.h"
#include "app/widgets/choicebox.h"
#include "core/estimation/curvesource.h"

#include <functional>

namespace inferplan {

namespace Ui {
class TimingEditor;
}

/// "NVIDIA T4, FP16, TensorRT".
[[nodiscard]] QString timingLabel(const Timing& timing, const Catalog& catalog);

/// The fields of one timing, or only those that choose the device for an estimate.
class TimingEditor : public QWidget {
    Q_OBJECT

public:
    explicit TimingEditor(QWidget* parent = nullptr);
    ~TimingEditor() override;

    /// Comes before the first draft. The catalog must outlive the editor.
    void useCatalog(const Catalog& catalog);
    void showDraft(TimingDraft draft, bool withTimes);
    void focusTimes();

signals:
    void edited(const inferplan::TimingDraft& draft);

private:
    void connectDevice();
    void connectTimes();
    /// For a change to the times, or to what they are the times of.
    void changeTimes(const std::function<void()>& change);
    void announceChange();
    void fitToDevice();
    void showFields();

    std::unique_ptr<Ui::TimingEditor> m_ui;
    const Catalog* m_catalog = nullptr;
    Choices m_devices;
    TimingDraft m_draft;
    bool m_withTimes = false;
};

} // namespace inferplan
