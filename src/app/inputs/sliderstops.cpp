#include "app/inputs/sliderstops.h"

#include "core/scenario/scenario.h"

namespace inferplan {

const Stops& rateStops() {
    static const Stops stops = [] {
        Stops result;
        for (int decade = 1; decade <= 100'000; decade *= 10) {
            for (const int digits :
                 {10, 11, 12, 13, 14, 15, 16, 18, 20, 22, 25, 28, 30, 33, 36, 40, 45, 50, 55, 60, 65, 70, 80, 90})
                result.push_back(digits * decade / 100.0);
        }
        result.push_back(100'000);
        return result;
    }();
    return stops;
}

const Stops& batchStops() {
    static const Stops stops = [] {
        Stops result;
        for (int batch = 1, step = 1; batch <= limits::maxSearchedBatch; batch += step) {
            result.push_back(batch);
            if (batch == 16 * step)
                step *= 2;
        }
        return result;
    }();
    return stops;
}

const Stops& delayStops() {
    static const Stops stops{0, 0.1, 0.2, 0.3, 0.5, 0.7, 1,  1.5, 2,  2.5, 3,  4,  5,
                             6, 8,   10,  12,  15,  20,  25, 30,  40, 50,  70, 100};
    return stops;
}

} // namespace inferplan
