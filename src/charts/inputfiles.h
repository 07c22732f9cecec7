#pragma once

class QString;
class QWidget;

namespace inferplan {

// A window remembers the files that it has read, so that none of its dialogs writes over one. This lives below the
// window's own code because a chart has a dialog for saving too. `widget` is any widget within the window.

/// A scenario may be saved over a scenario and a profile over a profile, which is how they are updated.
enum class FileKind { Scenario, Profile, Other };

void noteInputFile(QWidget* widget, const QString& path, FileKind kind = FileKind::Other);

/// Returns false, after telling the user why, when the path or a link leads to one of the window's inputs.
[[nodiscard]] bool mayWriteTo(QWidget* widget, const QString& path, FileKind kind = FileKind::Other);

} // namespace inferplan
