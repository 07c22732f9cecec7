#pragma once

#include "io/benchmarks/benchmark.h"

namespace inferplan {

/// A cell of the current row as a count from 1 to `max`. Refuses anything else.
[[nodiscard]] int countIn(TableReader& table, std::size_t column, int max);

/// The columns that people add to a table to say what each row was run with.
class SetupColumns {
public:
    explicit SetupColumns(const TableReader& table);

    /// The column that gives the batch: its own, or that of shapes which start with it.
    [[nodiscard]] std::optional<std::size_t> batch() const { return m_batch || !m_shapeHasBatch ? m_batch : m_shape; }
    [[nodiscard]] bool uses(std::size_t column) const;
    /// The current row's batch and setup.
    [[nodiscard]] TimedBatch read(TableReader& table, Benchmark& benchmark) const;

private:
    [[nodiscard]] bool shapesStartWithBatch(TableReader rows) const;

    std::optional<std::size_t> m_batch;
    std::optional<std::size_t> m_model;
    std::optional<std::size_t> m_shape;
    std::optional<std::size_t> m_size; ///< An image's size or a sequence's length.
    std::optional<std::size_t> m_device;
    std::optional<std::size_t> m_gpus;
    std::optional<std::size_t> m_cores;
    std::optional<std::size_t> m_precision;
    std::optional<std::size_t> m_runtime;
    std::optional<std::size_t> m_transfers;
    std::optional<std::size_t> m_label; ///< In a table without batches, the text that names each row.
    bool m_shapeHasBatch = false;
};

} // namespace inferplan
