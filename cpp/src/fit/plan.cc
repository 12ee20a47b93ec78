#include "fit/plan.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace transartm {
namespace {

using Plan = std::vector<FitStep>;

// The lengths of the stages on a large collection, in steps.
constexpr double kStartPasses = 3;
constexpr double kSharpenedPasses = 5;
constexpr double kRegroupings = 3;
constexpr double kCoolingRounds = 4;
constexpr double kSamples = 6;
constexpr double kPolishPasses = 8;
constexpr size_t kSweepsPerRound = 8;
constexpr size_t kSweepsPerSample = 3;
constexpr size_t kDrawSweeps = 2;
// Passes that may follow while the likelihood improves.
constexpr size_t kMostFurtherPasses = 200;
// Smaller collections have noisier counts and cheaper passes, so their stages are longer.
constexpr double kLargeEdges = 3e6;
constexpr double kLargestSize = 2;
// Below this size the sweeps are too few to mend a blurred start. The start is then sharpened, and
// the sampler is not heated so far as to forget it.
constexpr double kLargestSharpenedSize = 1.2;
constexpr double kHeatAfterSharpening = 0.6;
// As EM grows dearer, all stages shrink, that of sampling least. From this cost on, sharpened
// passes at both ends make up for that.
constexpr double kDearSamplingPower = -0.18;
constexpr double kDearCost = 2;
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

void Infer(FitStep::Inference inference, size_t first_step, Plan& plan) {
  for (size_t i = first_step; i < plan.size(); ++i) plan[i].inference = inference;
}

void AddOnline(size_t count, FitStep::Condition condition, double memory, Plan& plan) {
  plan.insert(plan.end(), count,
              {.kind = FitStep::kOnline, .condition = condition, .memory = memory});
}

void AddSampling(double size, double first_heat, size_t further_passes, Plan& plan) {
  plan.push_back({.kind = FitStep::kDraw, .passes = kDrawSweeps});
  const size_t cooling = Steps(kCoolingRounds * size * size);
  for (size_t left = cooling; left > 0; --left) {
    const double heat = first_heat * static_cast<double>(left) / static_cast<double>(cooling);
    plan.push_back({.kind = FitStep::kSweeps, .passes = kSweepsPerRound, .heat = heat});
  }
  plan.insert(plan.end(), further_passes / kSweepsPerRound,
              {FitStep::kSweeps, FitStep::kIfImproving, kSweepsPerRound});
  for (size_t i = 0; i < Steps(kSamples * size); ++i) {
    plan.push_back({.kind = FitStep::kSweeps, .passes = kSweepsPerSample, .earlier_samples = i});
  }
}

Plan ShortPlan(const FitShape& shape, double size, size_t passes) {
  Plan plan = Start(passes);
  if (passes > 2) plan.back() = {.kind = FitStep::kOffline};
  Infer(FitStep::kSharpened, 0, plan);
  // A small collection would in time be overfitted.
  if (size >= kLargestSharpenedSize) Infer(FitStep::kLeftOut, Steps(kStartPasses), plan);
  if (shape.reshapes) Infer(FitStep::kReshaped, passes / 2, plan);
  return plan;
}

// `size` scales the stages.
Plan FullPlan(const FitShape& shape, double size, size_t further_passes) {
  const double cost = shape.can_sample ? shape.em_cost : 1;
  const bool sharpened = size < kLargestSharpenedSize || cost >= kDearCost;
  Plan plan = Start(Steps((sharpened ? kSharpenedPasses : kStartPasses * size * size) / cost));
  if (shape.can_regroup) {
    AddOnline(Steps(kRegroupings * size * size), FitStep::kIfRegrouped, kRegroupMemory, plan);
  }
  if (sharpened) Infer(FitStep::kSharpened, 0, plan);
  if (shape.can_sample) {
    AddSampling(size * std::pow(cost, kDearSamplingPower), sharpened ? kHeatAfterSharpening : 1,
                static_cast<size_t>(static_cast<double>(further_passes) / std::pow(cost, 3)), plan);
  } else {
    AddOnline(Steps(kPolishPasses * size), FitStep::kAlways, kLastMemory, plan);
    AddOnline(further_passes, FitStep::kIfImproving, kLastMemory, plan);
  }
  const size_t first_polish = plan.size();
  AddOnline(Steps(kPolishPasses * size / cost),
            shape.can_sample && !shape.reshapes ? FitStep::kIfSettled : FitStep::kAlways,
            kLastMemory, plan);
  plan.push_back({.kind = FitStep::kOffline});
  if (cost >= kDearCost) Infer(FitStep::kSharpened, plan.size() - 2, plan);
  // Smoothing p_tdx of topics that have yet to form would keep them from it.
  if (shape.reshapes) Infer(FitStep::kReshaped, first_polish, plan);
  return plan;
}

}  // namespace

std::vector<FitStep> PlanFit(const FitShape& shape) {
  const size_t most = shape.max_passes.value_or(SIZE_MAX);
  double size =
      std::clamp(std::sqrt(kLargeEdges / static_cast<double>(shape.num_edges)), 1.0, kLargestSize);
  if (most < kFewestSampledPasses) return ShortPlan(shape, size, most);
  while (TotalPasses(FullPlan(shape, size, 0)) > most) size *= 0.9;
  return FullPlan(shape, size,
                  std::min(most - TotalPasses(FullPlan(shape, size, 0)), kMostFurtherPasses));
}

}  // namespace transartm
