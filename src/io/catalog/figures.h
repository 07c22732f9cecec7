#pragma once

#include "core/hardware/ownership.h"
#include "core/prices/changes.h"

namespace inferplan {

/// A number that the user can give for an entry. Files, flags and forms are all made from these.
struct FigureSpec {
    std::string_view key;
    std::string label;
    std::string_view unit;
    double min = 0; ///< Where it is 0, that stands for "none".
    double max = 0;
    bool whole = false;
};

// An Entry is a Cpu, a Gpu, an Instance or an Ownership.

template <class Entry>
[[nodiscard]] std::vector<FigureSpec> figureSpecs();

template <class Entry>
[[nodiscard]] Figures figuresOf(Entry entry);

/// The entry with these figures in place of its own. Throws InputError for an unknown key or a value out of bounds.
template <class Entry>
[[nodiscard]] Entry withFigures(Entry entry, const Figures& figures);

/// An entry from figures alone. Throws InputError also when one is missing that cannot be "none".
template <class Entry>
[[nodiscard]] Entry fromFigures(const Figures& figures);

/// Rounded to twelve digits, which drops what a change of unit or an average adds in the last place.
[[nodiscard]] double withoutRoundingNoise(double value);

} // namespace inferplan
