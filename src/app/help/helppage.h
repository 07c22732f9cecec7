#pragma once

class QPalette;
class QTextDocument;

namespace inferplan {

/// Adds what Qt's Markdown reader leaves out: anchors on the headings, space around them, and padded tables. A link to
/// anything but a page of the manual becomes plain text.
void styleHelpPage(QTextDocument& page, const QPalette& palette);

/// Scales down the images that are wider than `width`, smoothly, which the layout would not do.
void fitHelpImages(QTextDocument& page, double width, double pixelRatio);

} // namespace inferplan
