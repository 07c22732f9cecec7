#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace inferplan {

/// Numbers that change one at a time, with the smallest always at hand. Each node holds the smaller of its children.
/// A number must not be negative. Its index replaces its last few bits, which rounds it up by a few parts in 10^12.
class MinTree {
public:
    static constexpr std::size_t maxCount = 1 << 13;

    explicit MinTree(std::size_t count = 1) : m_firstLeaf(std::bit_ceil(count)), m_nodes(2 * m_firstLeaf, UINT64_MAX) {}

    [[nodiscard]] double operator[](std::size_t index) const { return numberIn(m_nodes[m_firstLeaf + index]); }
    [[nodiscard]] double min() const { return numberIn(m_nodes[1]); }
    [[nodiscard]] std::size_t indexOfMin() const { return m_nodes[1] & indexBits; }

    void set(std::size_t index, double number) {
        std::uint64_t key = ((std::bit_cast<std::uint64_t>(number) + indexBits) & ~indexBits) | index;
        for (std::size_t node = m_firstLeaf + index; node > 1; node /= 2) {
            m_nodes[node] = key;
            key = std::min(key, m_nodes[node ^ 1]);
        }
        m_nodes[1] = key;
    }

private:
    static constexpr std::uint64_t indexBits = maxCount - 1;

    static double numberIn(std::uint64_t key) { return std::bit_cast<double>(key & ~indexBits); }

    std::size_t m_firstLeaf;
    std::vector<std::uint64_t> m_nodes;
};

} // namespace inferplan
