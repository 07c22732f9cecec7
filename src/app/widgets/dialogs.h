#pragma once

#include "charts/inputfiles.h"

#include <QStringList>

#include <functional>

class QWidget;

namespace inferplan {

/// The text is shown as it is, never as markup.
void showProblem(QWidget* parent, const QString& title, const QString& text);

/// Runs the action, and shows the message of whatever it throws. Returns whether it got through.
bool attempt(QWidget* parent, const QString& title, const std::function<void()>& action);

// These start in the folder that was last used, and return an empty path when the user cancels.

[[nodiscard]] QString askOpenPath(QWidget* parent, const QString& title, const QString& filter);
[[nodiscard]] QStringList askOpenPaths(QWidget* parent, const QString& title, const QString& filter);
/// A name that is typed without a suffix gets that of `suggestedName`. A file that the window has read is refused,
/// unless it is of this `kind`.
[[nodiscard]] QString askSavePath(QWidget* parent, const QString& title, const QString& suggestedName,
                                  const QString& filter, FileKind kind = FileKind::Other);
[[nodiscard]] QString askFolder(QWidget* parent, const QString& title);

/// A file name made from a scenario's or a model's name: "photo-service.pdf".
[[nodiscard]] QString fileNameFor(const std::string& name, const QString& suffix);

} // namespace inferplan
