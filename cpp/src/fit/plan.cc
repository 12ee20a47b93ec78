#include "fit/plan.h"

#include <algorithm>
#include <cmath>

#include "fit/knob.h"

namespace transartm {
namespace {

// With fewer passes than this, sampling has no time to pay for its noise.
constexpr size_t kFewestSampledPasses = 24;
const double kFirstMemory = Knob("m0", 0.05), kMemoryGrowth = Knob("mg", 2.4),
             kLastMemory = Knob("m1", 0.5);
constexpr size_t kSweepsPerRound = 8;
constexpr size_t kSweepsPerSample = 3;
constexpr size_t kDrawSweeps = 2;
constexpr size_t kMostOptionalPasses = 200;

size_t Scaled(double count, double factor) {
  return static_cast<size_t>(std::max(1.0, std::floor(count * factor)));
}

size_t TotalPasses(const std::vector<FitStep>& plan) {
  size_t passes = 0;
  for (const FitStep& step : plan) passes += step.passes;
  return passes;
}

void AddStart(size_t passes, std::vector<FitStep>& plan) {
  double memory = kFirstMemory;
  for (size_t i = 0; i < passes; ++i, memory = std::min(memory * kMemoryGrowth, kLastMemory)) {
    plan.push_back({.kind = FitStep::kOnline, .memory = memory});
  }
}

std::vector<FitStep> PlanWithoutSampling(size_t passes) {
  constexpr size_t kRequired = 20;
  std::vector<FitStep> plan;
  AddStart(std::max<size_t>(passes - 1, 1), plan);
  for (size_t i = kRequired; i < plan.size(); ++i) plan[i].optional = true;
  if (passes > 1) plan.push_back({.kind = FitStep::kOffline});
  return plan;
}

// `size` scales the stages: 1 is the usual plan.
std::vector<FitStep> PlanWithSampling(const FitShape& shape, double size, size_t optional_passes) {
  std::vector<FitStep> plan;
  AddStart(shape.sparse_sweeps ? Knob("sstart", 1) : Knob("start", 3), plan);
  plan.push_back({.kind = FitStep::kDraw, .passes = kDrawSweeps});
  const size_t cooling = Scaled(Knob("cool", 6), size);
  for (size_t i = 0; i < cooling; ++i) {
    const double heat = static_cast<double>(cooling - i) / static_cast<double>(cooling);
    plan.push_back({.kind = FitStep::kSweeps, .passes = kSweepsPerRound, .heat = heat});
  }
  for (size_t i = 0; i < optional_passes / kSweepsPerRound; ++i) {
    plan.push_back({.kind = FitStep::kSweeps, .passes = kSweepsPerRound, .optional = true});
  }
  for (size_t i = 0; i < Scaled(Knob("avg", 6), size); ++i) {
    plan.push_back({.kind = FitStep::kSweeps, .passes = kSweepsPerSample, .earlier_samples = i});
  }
  for (size_t i = 0; i < Knob("pol", 0); ++i) {
    plan.push_back({.kind = FitStep::kOnline, .memory = Knob("pm", 0.5)});
  }
  if (Knob("off", 1)) plan.push_back({.kind = FitStep::kOffline});
  return plan;
}

}  // namespace

std::vector<FitStep> PlanFit(const FitShape& shape) {
  const size_t most = shape.max_passes.value_or(SIZE_MAX);
  if (!shape.can_sample || most < kFewestSampledPasses) {
    return PlanWithoutSampling(std::min(most, kMostOptionalPasses));
  }
  double size = Knob("size", 1);
  while (TotalPasses(PlanWithSampling(shape, size, 0)) > most) size *= 0.9;
  const size_t spare = most - TotalPasses(PlanWithSampling(shape, size, 0));
  return PlanWithSampling(shape, size, std::min<size_t>(spare, Knob("opt", kMostOptionalPasses)));
}

}  // namespace transartm
