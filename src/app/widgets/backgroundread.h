#pragma once

#include "io/files/textfile.h"

#include <QWidget>

namespace inferplan {

/// Runs `read` on another thread while the window goes on drawing, and rethrows what it throws. Returns false when the
/// user cancels. `read` then winds up unwatched, so it must own all that it uses.
[[nodiscard]] bool readInBackground(QWidget* window, const QString& title,
                                    std::function<void(const ReadProgress&)> read);

} // namespace inferplan
