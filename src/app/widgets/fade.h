#pragma once

class QWidget;

namespace inferplan {

/// Draws a widget faintly, to show that it answers earlier inputs. It stays usable.
void setFaded(QWidget& widget, bool faded);

} // namespace inferplan
