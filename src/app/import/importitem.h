#pragma once

#include "io/import/importfile.h"

class QWidget;

namespace inferplan {

/// A file or a pasted text, and how far reading it has come. It has either `imported`, a `problem`, or a last question
/// that is still open.
struct ImportItem {
    std::string origin; ///< The path, or a name for pasted text.
    std::optional<std::string> pasted;
    ImportHints hints;
    std::vector<Question> questions; ///< In the order in which they came up.
    std::optional<Imported> imported;
    std::string problem;

    /// Forgets the later questions, which may not come up again.
    void answer(Doubt doubt, const std::string& choice);
};

/// An error's message, with the remedy in the window's terms.
[[nodiscard]] std::string importProblem(const std::exception& error);

/// Reads the items on another thread while the window goes on drawing, with a way to cancel once it takes a while.
/// Returns false, and leaves them as they were, when the user cancels.
bool readItems(std::span<ImportItem> items, const Catalog& catalog, QWidget* window);

} // namespace inferplan
