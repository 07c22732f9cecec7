#pragma once

#include "app/window/mainwindow.h"
#include "charts/chartview.h"

#include <QTemporaryDir>

#include <gmock/gmock.h>

class QDialog;
class QSlider;

void PrintTo(const QString& text, std::ostream* stream);

namespace inferplan {

/// Runs the event loop until the condition holds. False after a minute.
[[nodiscard]] bool eventually(const std::function<bool()>& condition);

/// Presses, moves in several steps and releases the left button.
void dragMouse(QWidget& widget, QPoint from, QPoint to);
/// Types a path into a file dialog and accepts it.
void chooseFile(QDialog& dialog, const QString& path);
[[nodiscard]] QPoint sliderHandle(const QSlider& slider);

/// The real window on the reference scenario, answered, with fresh settings and a folder for files.
class WindowTest : public testing::Test {
protected:
    void SetUp() override;
    void TearDown() override;

    /// By object name. Throws when there is none.
    template <class Widget>
    [[nodiscard]] Widget& child(const QString& name, const QString& within = {}) const {
        const QObject* parent = within.isEmpty() ? window.get() : &child<QWidget>(within);
        if (auto* found = parent->findChild<Widget*>(name))
            return *found;
        throw std::out_of_range("no widget named " + name.toStdString());
    }

    [[nodiscard]] const Scenario& scenario() const { return window->document().scenario(); }
    /// A TextLabel's.
    [[nodiscard]] std::string textOf(const QString& label, const QString& within = {}) const;
    [[nodiscard]] const Chart& chartOf(const QString& view) const { return child<ChartView>(view).chart(); }

    void awaitAnswer() const;
    void showTab(const QString& title) const;
    void trigger(const QString& action) const;
    void type(const QString& box, const QString& text) const;
    void choose(const QString& box, const QString& id) const;
    void dropFile(const QString& path) const;
    /// Returns its path, in the test's folder.
    QString writeFile(const QString& name, const QByteArray& content) const;

    // Call these before whatever opens the dialogs. Each answers one, in order, and must be used.
    void expectDialog(std::function<void(QDialog&)> answer);
    void expectFileDialog(const QString& path);
    /// Presses a QMessageBox::StandardButton, and keeps the text in `lastMessage`.
    void expectMessage(int button);

    QTemporaryDir folder;
    std::unique_ptr<MainWindow> window;
    std::string lastMessage;

private:
    void answerDialog();

    QTimer m_dialogWatch;
    std::vector<std::function<void(QDialog&)>> m_answers;
};

} // namespace inferplan
