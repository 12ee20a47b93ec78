#include "analysis/segment_search.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace transartm {
namespace {

constexpr size_t kMostCandidates = 48;
// These have not had the time to prove themselves, and are never dropped.
constexpr size_t kLatestCandidates = 16;
constexpr double kPriorCount = 0.5;
constexpr float kNever = -std::numeric_limits<float>::infinity();

// Adds the evidence, then subtracts the largest sum and returns it.
float Advance(const float* evidence, size_t stride, float* lags) {
  constexpr size_t kLanes = Matrix::kRowMultiple;
  float largest[kLanes];
  std::fill_n(largest, kLanes, kNever);
  for (size_t t = 0; t < stride; ++t) lags[t] += evidence[t];
  for (size_t t = 0; t < stride; t += kLanes) {
    for (size_t j = 0; j < kLanes; ++j) largest[j] = std::max(largest[j], lags[t + j]);
  }
  const float gain = *std::max_element(largest, largest + kLanes);
  for (size_t t = 0; t < stride; ++t) lags[t] -= gain;
  return gain;
}

}  // namespace

SegmentSearch::SegmentSearch(const std::vector<bool>& allowed, size_t num_vertices, double cohesion)
    : cohesion_(cohesion),
      opening_lags_(1, Matrix::StrideFor(allowed.size())),
      lags_(kMostCandidates, opening_lags_.columns()),
      evidence_(1, opening_lags_.columns()),
      places_(num_vertices) {
  for (size_t t = 0; t < opening_lags_.columns(); ++t) {
    opening_lags_[0][t] = t < allowed.size() && allowed[t] ? 0 : kNever;
  }
}

void SegmentSearch::Run(size_t container, size_t num_transactions,
                        std::span<const Occurrence> occurrences, double penalty,
                        const std::function<void()>& tick, std::vector<Segment>& out) {
  Reset(occurrences);
  std::vector<Segment> last_segments;  // of the best path through each transaction
  double best_score = 0;
  const std::span<float> evidence = evidence_[0];
  for (size_t x = 0, next = 0; x < num_transactions; ++x) {
    tick();
    const auto has_more = [&] {
      return next < occurrences.size() && occurrences[next].transaction == x;
    };
    // A transaction in which nothing counts stays with the one before.
    if (x == 0 || (next > 0 && has_more())) Open(x, next, best_score - penalty);
    std::ranges::fill(evidence, 0.f);
    for (; has_more(); ++next) {
      const Occurrence& occurrence = occurrences[next];
      if (cohesion_ > 0) AddRepetition(occurrence, next);
      if (!occurrence.evidence) continue;
      const float weight = occurrence.weight;
      for (size_t t = 0; t < evidence.size(); ++t) evidence[t] += weight * occurrence.evidence[t];
    }
    AddEvidence(evidence.data());
    const Candidate& best = *std::ranges::max_element(candidates_, {}, &Candidate::score);
    const size_t topic = std::find(best.lags, best.lags + evidence.size(), 0.f) - best.lags;
    last_segments.push_back({container, best.begin, x + 1, topic});
    best_score = best.score;
  }
  const auto first = static_cast<ptrdiff_t>(out.size());
  for (size_t end = num_transactions; end > 0; end = out.back().begin) {
    out.push_back(last_segments[end - 1]);
  }
  std::reverse(out.begin() + first, out.end());
}

void SegmentSearch::Reset(std::span<const Occurrence> occurrences) {
  candidates_.clear();
  if (cohesion_ == 0) return;
  for (const Occurrence& occurrence : occurrences) places_[occurrence.vertex].assign(1, 0);
  double num_distinct = 0;
  for (const Occurrence& occurrence : occurrences) {
    num_distinct += !places_[occurrence.vertex].empty();
    places_[occurrence.vertex].clear();
  }
  log_counts_.clear();
  log_lengths_.clear();
  for (size_t n = 0; n < occurrences.size(); ++n) {
    log_counts_.push_back(std::log(static_cast<double>(n) + kPriorCount));
    log_lengths_.push_back(std::log(static_cast<double>(n) / num_distinct + kPriorCount));
  }
}

void SegmentSearch::Open(size_t begin, size_t first_occurrence, double score) {
  float* lags = lags_.data(candidates_.size());
  if (candidates_.size() == kMostCandidates) {
    const auto worst = std::ranges::min_element(
        candidates_.begin(), candidates_.end() - kLatestCandidates, {}, &Candidate::score);
    lags = worst->lags;
    candidates_.erase(worst);
  }
  std::ranges::copy(opening_lags_[0], lags);
  candidates_.push_back({begin, first_occurrence, score, lags});
}

void SegmentSearch::AddRepetition(const Occurrence& occurrence, size_t index) {
  std::vector<size_t>& places = places_[occurrence.vertex];
  auto inside = places.begin();
  for (Candidate& candidate : candidates_) {
    inside = std::lower_bound(inside, places.end(), candidate.first_occurrence);
    candidate.score +=
        cohesion_ * occurrence.weight *
        (log_counts_[places.end() - inside] - log_lengths_[index - candidate.first_occurrence]);
  }
  places.push_back(index);
}

void SegmentSearch::AddEvidence(const float* evidence) {
  for (Candidate& candidate : candidates_) {
    candidate.score += Advance(evidence, lags_.columns(), candidate.lags);
  }
}

}  // namespace transartm
