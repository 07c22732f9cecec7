#include "fit/fitting.h"

#include "fit/leastsquares.h"
#include "io/estimation/calibrationfile.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace inferplan {
namespace {

/// Moving a constant by a factor of e costs as much as one measurement that is off by this much.
constexpr double priorPull = 0.15;
/// Errors beyond this count in proportion rather than squared, since published figures have outliers.
constexpr double outlierError = 0.1;
constexpr std::size_t fewestErrorsForRange = 15;
/// Errors on fewer families of network than this may widen an assumed range, but not narrow it.
constexpr std::size_t fewestFamiliesToNarrow = 5;

Engine engineOfRow(const TimingRow& row, const Calibration& calibration) {
    return engineFor(row.device, row.precision, row.runtime, calibration).value();
}

double ratioToEstimate(const TimingRow& row, const NetworkWork& work, const Calibration& calibration) {
    return row.time / estimateBatchTime(work, engineOfRow(row, calibration), row.batch);
}

RuntimeConstants& runtimeOfRow(const TimingRow& row, Calibration& calibration) {
    return calibration.runtimes[engineOfRow(row, calibration).runtime - calibration.runtimes.data()];
}

/// A constant that the fit may move. A prior below 1 is a share and stays one.
struct FreeConstant {
    double* value = nullptr;
    double prior = 1;

    void set(double shift) const {
        const double moved = prior * std::exp(shift);
        *value = prior < 1 ? moved / (1 - prior + moved) : moved;
    }
};

/// A prior of exactly 0 or 1 switches a term off, and is kept.
template <class Owner, std::size_t Count>
void freeConstantsOf(std::vector<Owner>& owners, const NamedConstant<Owner> (&keys)[Count],
                     const std::map<const void*, int>& uses, std::vector<FreeConstant>& free) {
    for (Owner& owner : owners) {
        if (!uses.contains(&owner))
            continue;
        owner.fittedPoints = uses.at(&owner);
        for (const auto& [key, member] : keys) {
            if (owner.*member != 0 && owner.*member != 1)
                free.push_back({&(owner.*member), owner.*member});
        }
    }
}

/// Its square is the pseudo-Huber loss.
double softened(double error) {
    return error * std::sqrt(2 / (1 + std::hypot(1.0, error / outlierError)));
}

MeasurementRows rowsOfLibrary(const MeasurementSet& measurements, KernelLibrary library) {
    MeasurementRows rows;
    for (const TimingRow& row : measurements.rows) {
        if (engineOfRow(row, measurements.priors).runtime->library == library)
            rows.push_back(&row);
    }
    return rows;
}

ErrorRange middleOf(const std::vector<double>& ratios) {
    return {std::min(0.95, quantileOf(ratios, 0.1)), std::max(1.05, quantileOf(ratios, 0.9))};
}

ErrorRange middleOf(const std::vector<const HeldOut*>& errors, double HeldOut::* ratio) {
    std::vector<double> ratios(errors.size());
    std::ranges::transform(errors, ratios.begin(), [ratio](const HeldOut* error) { return error->*ratio; });
    return middleOf(ratios);
}

/// What is left of each error after recalibrating by the same set-up on another chip or core count.
std::vector<double> recalibratedRatios(const std::vector<const HeldOut*>& errors, const Calibration& calibration) {
    std::map<std::tuple<const TimedNetwork*, Precision, int, MathUnit>, std::vector<const HeldOut*>> setUps;
    for (const HeldOut* error : errors) {
        const TimingRow& row = *error->row;
        setUps[{row.network, row.precision, row.batch, engineOfRow(row, calibration).kernels->unit}].push_back(error);
    }
    std::vector<double> ratios;
    for (const auto& [setUp, alike] : setUps) {
        for (const HeldOut* target : alike) {
            for (const HeldOut* anchor : alike) {
                if (anchor->row->device != target->row->device)
                    ratios.push_back(target->layered / anchor->layered);
            }
        }
    }
    return ratios;
}

PreparationConstants preparationLine(const std::vector<BatchPoint>& times) {
    const BatchLine line = BatchCurve::fromPoints(times).line();
    return {line.fixed, line.perItem * 1e6};
}

std::string familyOfRow(const TimingRow& row) {
    return row.network->family;
}

/// Variants of one chip, such as a100-sxm-40 and a100-sxm-80, are left out together.
std::string chipOfRow(const TimingRow& row) {
    return row.deviceId().substr(0, row.deviceId().find('-'));
}

} // namespace

double quantileOf(std::vector<double> values, double share) {
    std::ranges::sort(values);
    const double position = share * static_cast<double>(values.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)], position - std::floor(position));
}

Calibration fitConstants(Calibration priors, const MeasurementRows& rows) {
    Calibration calibration = std::move(priors);
    std::map<const void*, int> uses;
    for (const TimingRow* row : rows) {
        const Engine engine = engineOfRow(*row, calibration);
        ++uses[engine.kernels];
        ++uses[engine.runtime];
    }
    std::vector<FreeConstant> free;
    freeConstantsOf(calibration.kernels, kernelConstantKeys, uses, free);
    freeConstantsOf(calibration.runtimes, runtimeConstantKeys, uses, free);

    const auto residualsAt = [&](const std::vector<double>& shifts) {
        std::vector<double> residuals;
        residuals.reserve(free.size() + rows.size());
        for (std::size_t index = 0; index < free.size(); ++index) {
            free[index].set(shifts[index]);
            residuals.push_back(priorPull * shifts[index]);
        }
        for (const TimingRow* row : rows) {
            const double error = std::log(ratioToEstimate(*row, row->network->work, calibration));
            residuals.push_back(std::sqrt(row->weight) * softened(error));
        }
        return residuals;
    };
    residualsAt(leastSquares(residualsAt, std::vector<double>(free.size())));
    return calibration;
}

TypicalNetwork typicalNetworkOf(const std::vector<const TimedNetwork*>& networks) {
    const auto each = [&](auto figure) {
        std::vector<double> figures(networks.size());
        std::ranges::transform(networks, figures.begin(), [&](const TimedNetwork* one) { return figure(*one); });
        return figures;
    };
    const auto layerCount = [](const TimedNetwork& one) { return static_cast<double>(one.profile.layers.size()); };
    const auto x = each([](const TimedNetwork& one) { return std::log(*one.profile.flopsPerItem / Flops{1e9}); });
    const auto y = each([](const TimedNetwork& one) {
        const auto& layers = one.profile.layers;
        return std::log(
            std::transform_reduce(layers.begin(), layers.end(), 0.0, std::plus(), std::mem_fn(&Layer::outputValues)));
    });
    const auto mean = [](const std::vector<double>& values) {
        return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
    };
    const auto covariance = [&](const std::vector<double>& a, const std::vector<double>& b) {
        return std::inner_product(a.begin(), a.end(), b.begin(), 0.0) / static_cast<double>(a.size()) -
               mean(a) * mean(b);
    };
    const double exponent = covariance(x, x) > 1e-9 ? covariance(x, y) / covariance(x, x) : 0;
    const double layers = quantileOf(each(layerCount), 0.5);
    const double kernels = quantileOf(each([](const TimedNetwork& one) { return one.work.kernels; }), 0.5);
    const auto parametersPerFlop =
        each([](const TimedNetwork& one) { return *one.profile.parameters / one.profile.flopsPerItem->value; });
    return {static_cast<int>(std::lround(layers)), static_cast<int>(std::lround(kernels / layers)),
            std::exp(mean(y) - exponent * mean(x)), exponent, quantileOf(parametersPerFlop, 0.5)};
}

std::vector<HeldOut> crossValidate(const Calibration& priors, const MeasurementRows& rows,
                                   std::string (*groupOf)(const TimingRow&)) {
    std::map<std::string, MeasurementRows> groups;
    for (const TimingRow* row : rows)
        groups[groupOf(*row)].push_back(row);
    std::vector<HeldOut> errors;
    for (const auto& [group, heldOut] : groups) {
        MeasurementRows rest;
        std::ranges::copy_if(rows, std::back_inserter(rest), [&](const auto* row) { return groupOf(*row) != group; });
        const Calibration calibration = fitConstants(priors, rest);
        for (const TimingRow* row : heldOut) {
            const ModelProfile& model = row->network->profile;
            const NetworkWork totals = workOfTotals(*model.flopsPerItem, model.parameters, priors.typicalNetwork);
            errors.push_back({row, group, ratioToEstimate(*row, row->network->work, calibration),
                              ratioToEstimate(*row, totals, calibration)});
        }
    }
    return errors;
}

void setErrorRanges(Calibration& calibration, const std::vector<HeldOut>& errors) {
    std::map<ErrorRanges*, std::vector<const HeldOut*>> sorted;
    for (const HeldOut& error : errors) {
        RuntimeConstants& runtime = runtimeOfRow(*error.row, calibration);
        sorted[engineOfRow(*error.row, calibration).isNarrow() ? &runtime.narrowErrors : &runtime.fp32Errors].push_back(
            &error);
    }
    for (const auto& [ranges, own] : sorted) {
        if (own.size() < fewestErrorsForRange)
            continue;
        std::set<std::string> families;
        for (const HeldOut* error : own)
            families.insert(error->row->network->family);
        const auto replace = [&families](ErrorRange& range, ErrorRange found) {
            range = families.size() < fewestFamiliesToNarrow ? spanOf(range, found) : found;
        };
        replace(ranges->layered, middleOf(own, &HeldOut::layered));
        replace(ranges->wholeModel, middleOf(own, &HeldOut::whole));
        if (const auto ratios = recalibratedRatios(own, calibration); ratios.size() >= fewestErrorsForRange)
            ranges->recalibrated = middleOf(ratios);
    }
}

FitResult fitCalibration(const MeasurementSet& measurements) {
    Calibration priors = measurements.priors;
    std::vector<const TimedNetwork*> networks;
    networks.reserve(measurements.networks.size());
    for (const auto& [id, network] : measurements.networks)
        networks.push_back(&network);
    priors.typicalNetwork = typicalNetworkOf(networks);
    priors.fullDecode = preparationLine(measurements.fullDecodes);
    priors.scaledDecode = preparationLine(measurements.scaledDecodes);

    // No constant belongs to two libraries, so each is fitted alone.
    FitResult result{priors};
    for (const KernelLibrary library : {KernelLibrary::TensorRt, KernelLibrary::Cudnn, KernelLibrary::Cpu}) {
        const MeasurementRows rows = rowsOfLibrary(measurements, library);
        result.calibration = fitConstants(result.calibration, rows);
        std::ranges::move(crossValidate(priors, rows, familyOfRow), std::back_inserter(result.byNetwork));
        if (library == KernelLibrary::TensorRt)
            result.byGpu = crossValidate(priors, rows, chipOfRow);
    }
    setErrorRanges(result.calibration, result.byNetwork);
    return result;
}

} // namespace inferplan
