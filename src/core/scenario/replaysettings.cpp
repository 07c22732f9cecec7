#include "core/scenario/replaysettings.h"

#include "core/scenario/recording.h"

namespace inferplan {

bool SharedRecording::operator==(const SharedRecording& other) const {
    return data == other.data || (data && other.data && *data == *other.data);
}

} // namespace inferplan
