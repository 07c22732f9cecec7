#pragma once

namespace inferplan {

/// Long work throws this once its stop token has been triggered.
struct Cancelled {};

} // namespace inferplan
