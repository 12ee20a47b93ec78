#include "fit/plan.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace transartm {
namespace {

using Plan = std::vector<FitStep>;

// The lengths of the stages on a large collection, in steps.
constexpr double kStartPasses = 3;
constexpr double kRegroupings = 5;
constexpr double kCoolingRounds = 7;
constexpr double kSamples = 6;
constexpr double kPolishPasses = 8;
constexpr double kDearPolishPasses = 2;
constexpr size_t kSweepsPerRound = 8;
constexpr size_t kSweepsPerSample = 3;
constexpr size_t kDrawSweeps = 2;
// Passes that may follow while the likelihood improves.
constexpr size_t kMostFurtherPasses = 200;
// Smaller collections have noisier counts and cheaper passes, so their stages are longer.
constexpr double kLargeEdges = 3e6;
constexpr double kLargestSize = 2;
// With fewer passes than this, sampling has no time to pay for its noise.
constexpr size_t kFewestSampledPasses = 24;

// A short memory lets topics form within the first pass; a longer one then steadies them.
constexpr double kFirstMemory = 0.05;
constexpr double kMemoryGrowth = 2.4;
constexpr double kRegroupMemory = 0.2;
constexpr double kLastMemory = 0.5;

size_t Steps(double count) { return static_cast<size_t>(std::max(1.0, std::floor(count))); }

size_t TotalPasses(const Plan& plan) {
  size_t passes = 0;
  for (const FitStep& step : plan) passes += step.passes;
  return passes;
}

Plan Start(size_t passes) {
  Plan plan;
  for (double memory = kFirstMemory; plan.size() < passes; memory *= kMemoryGrowth) {
    plan.push_back({.kind = FitStep::kOnline, .memory = std::min(memory, kLastMemory)});
  }
  return plan;
}

void AddOnline(size_t count, FitStep::Condition condition, double memory, Plan& plan) {
  plan.insert(plan.end(), count,
              {.kind = FitStep::kOnline, .condition = condition, .memory = memory});
}

void AddSampling(double size, size_t further_passes, Plan& plan) {
  plan.push_back({.kind = FitStep::kDraw, .passes = kDrawSweeps});
  const size_t cooling = Steps(kCoolingRounds * size);
  for (size_t left = cooling; left > 0; --left) {
    const double heat = static_cast<double>(left) / static_cast<double>(cooling);
    plan.push_back({.kind = FitStep::kSweeps, .passes = kSweepsPerRound, .heat = heat});
  }
  plan.insert(plan.end(), further_passes / kSweepsPerRound,
              {FitStep::kSweeps, FitStep::kIfImproving, kSweepsPerRound});
  for (size_t i = 0; i < Steps(kSamples * size); ++i) {
    plan.push_back({.kind = FitStep::kSweeps, .passes = kSweepsPerSample, .earlier_samples = i});
  }
}

// `size` scales the stages.
Plan FullPlan(const FitShape& shape, double size, size_t further_passes) {
  const bool em_is_dear = shape.can_sample && shape.sparse_sweeps;
  Plan plan = Start(em_is_dear ? 1 : Steps(kStartPasses * std::max(size * size, 1.0)));
  if (shape.can_regroup && !em_is_dear) {
    AddOnline(Steps(kRegroupings * size), FitStep::kIfRegrouped, kRegroupMemory, plan);
  }
  if (!shape.can_sample) {
    AddOnline(Steps(2 * kPolishPasses * size), FitStep::kAlways, kLastMemory, plan);
    AddOnline(further_passes, FitStep::kIfImproving, kLastMemory, plan);
  } else {
    AddSampling(em_is_dear ? std::min(size, 1.0) : size, further_passes, plan);
    AddOnline(Steps(em_is_dear ? kDearPolishPasses * size * size : kPolishPasses * size),
              FitStep::kIfSettled, kLastMemory, plan);
  }
  plan.push_back({.kind = FitStep::kOffline});
  return plan;
}

}  // namespace

std::vector<FitStep> PlanFit(const FitShape& shape) {
  const size_t most = shape.max_passes.value_or(SIZE_MAX);
  if (most < kFewestSampledPasses) {
    Plan plan = Start(most);
    if (most > 2) plan.back() = {.kind = FitStep::kOffline};
    return plan;
  }
  double size =
      std::clamp(std::sqrt(kLargeEdges / static_cast<double>(shape.num_edges)), 1.0, kLargestSize);
  while (TotalPasses(FullPlan(shape, size, 0)) > most) size *= 0.9;
  return FullPlan(shape, size,
                  std::min(most - TotalPasses(FullPlan(shape, size, 0)), kMostFurtherPasses));
}

}  // namespace transartm
