#include "app/widgets/dialogs.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QRegularExpression>
#include <QSettings>

namespace inferplan {
namespace {

QString chosenPath(QFileDialog& dialog) {
    if (dialog.exec() != QDialog::Accepted || dialog.selectedFiles().isEmpty())
        return {};
    const QString path = dialog.selectedFiles().constFirst();
    QSettings().setValue("lastFolder", QFileInfo(path).absolutePath());
    return path;
}

QString lastFolder() {
    return QSettings().value("lastFolder").toString();
}

} // namespace

void showProblem(QWidget* parent, const QString& title, const QString& text) {
    QMessageBox box(QMessageBox::Warning, title, text, QMessageBox::Ok, parent);
    box.setTextFormat(Qt::PlainText);
    box.exec();
}

bool attempt(QWidget* parent, const QString& title, const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const std::exception& error) {
        showProblem(parent, title, QString::fromUtf8(error.what()));
        return false;
    }
}

QString askOpenPath(QWidget* parent, const QString& title, const QString& filter) {
    QFileDialog dialog(parent, title, lastFolder(), filter);
    dialog.setFileMode(QFileDialog::ExistingFile);
    const QString path = chosenPath(dialog);
    noteInputFile(parent, path);
    return path;
}

QStringList askOpenPaths(QWidget* parent, const QString& title, const QString& filter) {
    QFileDialog dialog(parent, title, lastFolder(), filter);
    dialog.setFileMode(QFileDialog::ExistingFiles);
    return chosenPath(dialog).isEmpty() ? QStringList() : dialog.selectedFiles();
}

QString askSavePath(QWidget* parent, const QString& title, const QString& suggestedName, const QString& filter,
                    FileKind kind) {
    QFileDialog dialog(parent, title, lastFolder(), filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(QFileInfo(suggestedName).suffix());
    dialog.selectFile(suggestedName);
    const QString path = chosenPath(dialog);
    return mayWriteTo(parent, path, kind) ? path : QString();
}

QString askFolder(QWidget* parent, const QString& title) {
    QFileDialog dialog(parent, title, lastFolder());
    dialog.setFileMode(QFileDialog::Directory);
    dialog.setOption(QFileDialog::ShowDirsOnly);
    return chosenPath(dialog);
}

QString fileNameFor(const std::string& name, const QString& suffix) {
    static const QRegularExpression separators(R"(\W+)", QRegularExpression::UseUnicodePropertiesOption);
    const QString stem = QString::fromStdString(name).toLower().split(separators, Qt::SkipEmptyParts).join(u'-');
    return (stem.isEmpty() ? QString("inferplan") : stem.left(60)) + u'.' + suffix;
}

} // namespace inferplan
