#include "charts/inputfiles.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QMessageBox>

#include <filesystem>

namespace inferplan {
namespace {

constexpr auto inputFilesProperty = "inputFiles"; ///< A map from each path to its FileKind.

QWidget* mainWindowOf(QWidget* widget) {
    return widget->parentWidget() ? mainWindowOf(widget->parentWidget()) : widget;
}

} // namespace

void noteInputFile(QWidget* widget, const QString& path, FileKind kind) {
    QVariantMap inputs = mainWindowOf(widget)->property(inputFilesProperty).toMap();
    inputs.insert(path, static_cast<int>(kind));
    mainWindowOf(widget)->setProperty(inputFilesProperty, inputs);
}

bool mayWriteTo(QWidget* widget, const QString& path, FileKind kind) {
    const QVariantMap inputs = mainWindowOf(widget)->property(inputFilesProperty).toMap();
    for (const auto& [input, inputKind] : inputs.asKeyValueRange()) {
        std::error_code missing;
        const bool isUpdate = kind != FileKind::Other && inputKind.toInt() == static_cast<int>(kind);
        if (isUpdate || !std::filesystem::equivalent(QFileInfo(input).filesystemFilePath(),
                                                     QFileInfo(path).filesystemFilePath(), missing))
            continue;
        const QString text = QCoreApplication::translate(
            "InputFiles", "That would overwrite %1, which this window has read. Choose another name or folder.");
        QMessageBox box(QMessageBox::Warning, QCoreApplication::translate("InputFiles", "Nothing Was Written"),
                        text.arg(input), QMessageBox::Ok, widget);
        box.setTextFormat(Qt::PlainText);
        box.exec();
        return false;
    }
    return true;
}

} // namespace inferplan
