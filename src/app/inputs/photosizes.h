#pragma once

#include "app/inputs/binder.h"

namespace inferplan {

/// Offers common photo sizes, each of which sets the preprocessing time. It shows the one whose time is in force.
void bindPhotoSize(Binder& binder, ChoiceBox* box);

} // namespace inferplan
