#include "core/workload/profile.h"

#include <gtest/gtest.h>

namespace inferplan {
namespace {

TEST(ModelProfile, IsKnownToTakePicturesOnlyByItsShapeOrItsItem) {
    const struct {
        const char* name;
        std::vector<int> shape;
        const char* item;
        bool takesPictures;
    } cases[] = {{"channels first", {3, 224, 224}, "request", true},
                 {"channels last", {480, 640, 3}, "request", true},
                 {"a clip", {3, 8, 112, 112}, "clip", true},
                 {"nothing known", {}, "request", false},
                 {"called a photo", {}, "Photo", true},
                 {"a spectrogram", {1, 80, 3000}, "request", false},
                 {"a grey picture that is called one", {1, 512, 512}, "image", true},
                 {"a frame of sound", {257, 1, 2}, "frame", false},
                 {"a point cloud", {1, 1024, 3}, "request", false}};
    for (const auto& row : cases)
        EXPECT_EQ(takesPictures({.item = row.item, .inputShape = row.shape}), row.takesPictures) << row.name;
    EXPECT_FALSE(takesPictures({}));
}

} // namespace
} // namespace inferplan
