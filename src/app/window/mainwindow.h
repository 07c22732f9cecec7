#pragma once

#include "app/document/document.h"
#include "app/planning/planservice.h"
#include "app/window/filecontroller.h"
#include "app/window/reportexporter.h"

#include <QMainWindow>

namespace inferplan {

namespace Ui {
class MainWindow;
}

class SummaryView;

/// Puts the panels, the tabs and the menus together around one document.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// The catalog must outlive the window.
    explicit MainWindow(const Catalog& catalog, QWidget* parent = nullptr);
    ~MainWindow() override;

    [[nodiscard]] Document& document() { return m_document; }
    [[nodiscard]] PlanService& plans() { return m_plans; }
    [[nodiscard]] FileController& files() { return m_files; }

    /// A line at the foot of the window that goes away by itself.
    void announce(const QString& message);

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addPanels();
    void addTabs();
    void addTab(QWidget* tab, const QString& title);
    void addFileActions();
    void addEditActions();
    void addViewActions();
    void restoreWindow();
    void showTitle();
    void askForName();
    void showAbout();

    std::unique_ptr<Ui::MainWindow> m_ui;
    Document m_document;
    PlanService m_plans;
    FileController m_files;
    ReportExporter m_reports;
    SummaryView* m_summary = nullptr;
};

} // namespace inferplan
