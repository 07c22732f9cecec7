#include "gui/windowtest.h"

#include "app/widgets/textlabel.h"
#include "io/builtin/builtin.h"

#include <QAbstractItemView>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QDropEvent>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QMimeData>
#include <QProgressDialog>
#include <QPushButton>
#include <QSettings>
#include <QStyleOption>
#include <QTabWidget>
#include <QTest>

void PrintTo(const QString& text, std::ostream* stream) {
    *stream << '"' << text.toStdString() << '"';
}

namespace inferplan {

bool eventually(const std::function<bool()>& condition) {
    return QTest::qWaitFor(condition, 60'000);
}

void dragMouse(QWidget& widget, QPoint from, QPoint to) {
    constexpr int steps = 6;
    QTest::mousePress(&widget, Qt::LeftButton, {}, from);
    for (int step = 1; step <= steps; ++step) {
        QTest::mouseMove(&widget, from + (to - from) * step / steps);
        QApplication::processEvents();
    }
    QTest::mouseRelease(&widget, Qt::LeftButton, {}, to);
}

void chooseFile(QDialog& dialog, const QString& path) {
    auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
    ASSERT_NE(name, nullptr);
    dialog.findChild<QAbstractItemView*>("listView")->clearSelection(); // A selected file would count, not the name.
    name->setText(path);
    dialog.accept();
}

QPoint sliderHandle(const QSlider& slider) {
    const int length = slider.style()->pixelMetric(QStyle::PM_SliderLength, nullptr, &slider);
    const int left =
        QStyle::sliderPositionFromValue(slider.minimum(), slider.maximum(), slider.value(), slider.width() - length);
    return {left + length / 2, slider.height() / 2};
}

void WindowTest::SetUp() {
    QSettings().clear();
    window = std::make_unique<MainWindow>(builtinCatalog());
    window->setWindowState(
        Qt::WindowNoState); // It would fill the offscreen display, which is narrower than any real one.
    window->resize(1366, 700);
    window->show();
    ASSERT_TRUE(QTest::qWaitForWindowActive(window.get()));
    QObject::connect(&m_dialogWatch, &QTimer::timeout, [this] { answerDialog(); });
    m_dialogWatch.start(10);
    awaitAnswer();
}

void WindowTest::TearDown() {
    EXPECT_EQ(m_answers.size(), 0U) << "a dialog that was expected never opened";
}

std::string WindowTest::textOf(const QString& label, const QString& within) const {
    return child<TextLabel>(label, within).text().toStdString();
}

void WindowTest::awaitAnswer() const {
    ASSERT_TRUE(eventually([this] { return window->plans().isCurrent(); }));
    QApplication::processEvents();
}

void WindowTest::showTab(const QString& title) const {
    auto& tabs = child<QTabWidget>("tabs");
    for (int index = 0; index < tabs.count(); ++index) {
        if (tabs.tabText(index) == title)
            tabs.setCurrentIndex(index);
    }
    ASSERT_EQ(tabs.tabText(tabs.currentIndex()), title);
    QApplication::processEvents();
}

void WindowTest::trigger(const QString& action) const {
    child<QAction>(action).trigger();
}

void WindowTest::type(const QString& box, const QString& text) const {
    auto& widget = child<QWidget>(box);
    widget.setFocus();
    QTest::keyClick(&widget, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(&widget, Qt::Key_Delete);
    QTest::keyClicks(&widget, text);
    QTest::keyClick(&widget, Qt::Key_Return);
}

void WindowTest::choose(const QString& box, const QString& id) const {
    auto& list = child<QComboBox>(box);
    const int index = list.findData(id);
    ASSERT_GE(index, 0) << id.toStdString() << " is not offered";
    list.setCurrentIndex(index);
    emit list.activated(index);
}

void WindowTest::dropFile(const QString& path) const {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(path)});
    QDragEnterEvent enter({600, 100}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(window.get(), &enter);
    ASSERT_TRUE(enter.isAccepted());
    QDropEvent drop({600, 100}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(window.get(), &drop);
    QApplication::processEvents();
}

QString WindowTest::writeFile(const QString& name, const QByteArray& content) const {
    QFile file(folder.filePath(name));
    EXPECT_TRUE(file.open(QIODevice::WriteOnly));
    file.write(content);
    return file.fileName();
}

void WindowTest::expectDialog(std::function<void(QDialog&)> answer) {
    m_answers.push_back(std::move(answer));
}

void WindowTest::expectFileDialog(const QString& path) {
    expectDialog([path](QDialog& dialog) { chooseFile(dialog, path); });
}

void WindowTest::expectMessage(int button) {
    expectDialog([this, button](QDialog& dialog) {
        const auto* box = qobject_cast<QMessageBox*>(&dialog);
        ASSERT_NE(box, nullptr);
        lastMessage = box->text().toStdString();
        QAbstractButton* answer = box->button(static_cast<QMessageBox::StandardButton>(button));
        ASSERT_NE(answer, nullptr) << lastMessage;
        answer->click();
    });
}

void WindowTest::answerDialog() {
    const QPointer<QDialog> dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
    if (!dialog || qobject_cast<QProgressDialog*>(dialog))
        return;
    if (m_answers.empty()) {
        const auto* box = qobject_cast<QMessageBox*>(dialog);
        ADD_FAILURE() << "unexpected dialog: " << (box ? box->text() : dialog->windowTitle()).toStdString();
    } else {
        const auto answer = std::move(m_answers.front());
        m_answers.erase(m_answers.begin());
        answer(*dialog);
    }
    if (dialog && dialog->isVisible() && (m_answers.empty() || HasFailure()))
        dialog->reject(); // A failed test must not hang.
}

} // namespace inferplan
