#pragma once

#include <functional>
#include <span>
#include <vector>

#include "transartm/matrix.h"
#include "transartm/segments.h"

namespace transartm {

// Finds the best segments of one container after another, by dynamic programming over the place
// where the last segment begins. It follows a fixed number of such places, the latest and the best
// of the rest, so its time is linear in the container's length.
class SegmentSearch {
 public:
  // A vertex that counts.
  struct Occurrence {
    size_t transaction;
    VertexId vertex;
    float weight;
    // Its log-likelihood under each topic, as a row of a Matrix. Null if the model lacks it.
    const float* evidence;
  };

  // `allowed` tells which topics a segment may have.
  SegmentSearch(const std::vector<bool>& allowed, size_t num_vertices, double cohesion);

  // The occurrences are in order, and not empty. `tick` is called for each transaction.
  void Run(size_t container, size_t num_transactions, std::span<const Occurrence> occurrences,
           double penalty, const std::function<void()>& tick, std::vector<Segment>& out);

 private:
  struct Candidate {
    size_t begin;
    size_t first_occurrence;
    // Of the best path whose last segment begins here.
    double score;
    // By topic, how far the segment's evidence is behind that for its best topic.
    float* lags;
  };

  void Reset(std::span<const Occurrence> occurrences);
  void Open(size_t begin, size_t first_occurrence, double score);
  void AddRepetition(const Occurrence& occurrence, size_t index);
  void AddEvidence(const float* evidence);

  const double cohesion_;
  Matrix opening_lags_;
  Matrix lags_;
  Matrix evidence_;
  std::vector<Candidate> candidates_;  // by `begin`
  // By vertex, where it has occurred in the container so far.
  std::vector<std::vector<size_t>> places_;
  // The two logarithms of the chance of a repetition, by count and by length.
  std::vector<double> log_counts_;
  std::vector<double> log_lengths_;
};

}  // namespace transartm
