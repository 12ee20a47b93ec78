#include "analysis/disc_layout.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/hash.h"
#include "base/stop_check.h"

namespace transartm {
namespace {

using Disc = TopicMap::Disc;

constexpr int kEmbeddingSteps = 400;
constexpr int kExaggeratedSteps = 120;
constexpr int kPackingSteps = 150;
// The share of the unit disc that the discs cover, and the room between them in mean radii.
constexpr double kCoverage = 0.56;
constexpr double kGap = 0.12;

// Turns a row of similarities into p(j|i), proportional to exp(beta * similarity), of the given
// perplexity.
void Calibrate(std::span<float> row, size_t own, double perplexity) {
  row[own] = -1;
  const float highest = std::ranges::max(row);
  std::vector<float> weights(row.size());
  double sum = 0;
  double low = -4, high = 12;  // of ln beta
  for (int step = 0; step < 10; ++step) {
    const double middle = (low + high) / 2;
    const auto beta = static_cast<float>(std::exp(middle));
    double weighted = 0;
    sum = 0;
    for (size_t j = 0; j < row.size(); ++j) {
      const float exponent = std::max(beta * (row[j] - highest), -40.f);
      weights[j] = j == own ? 0 : std::exp(exponent);
      sum += weights[j];
      weighted += weights[j] * exponent;
    }
    (std::log(sum) - weighted / sum > std::log(perplexity) ? low : high) = middle;
  }
  for (size_t j = 0; j < row.size(); ++j) row[j] = static_cast<float>(weights[j] / sum);
}

struct Link {
  size_t i, j;
  float affinity;
};

// The pairs i < j with a noticeable p_ij.
std::vector<Link> Affinities(Matrix similarity, StopCheck& check_stop) {
  const size_t n = similarity.rows();
  const auto count = static_cast<float>(n);
  for (size_t i = 0; i < n; ++i) {
    check_stop();
    Calibrate(similarity[i], i, std::clamp(count / 6.0, 2.0, 15.0));
  }
  std::vector<Link> links;
  for (size_t i = 0; i < n; ++i) {
    for (size_t j = i + 1; j < n; ++j) {
      const float both = similarity[i][j] + similarity[j][i];
      if (both > 0.002f) links.push_back({i, j, both / (2 * count)});
    }
  }
  return links;
}

// Gradient descent with momentum on the divergence of t-SNE.
std::vector<Disc> Embed(const Matrix& similarity, StopCheck& check_stop) {
  const size_t n = similarity.rows();
  const std::vector<Link> links = Affinities(similarity, check_stop);
  std::vector<float> x(n), y(n), speed_x(n), speed_y(n), push_x(n), push_y(n), closeness(n);
  for (size_t i = 0; i < n; ++i) {
    x[i] = (UnitFloat(Combine(1, i)) - 0.5f) / 10;
    y[i] = (UnitFloat(Combine(2, i)) - 0.5f) / 10;
  }
  for (int step = 0; step < kEmbeddingSteps; ++step) {
    check_stop();
    for (auto* sums : {&push_x, &push_y, &closeness}) std::ranges::fill(*sums, 0.f);
    for (size_t j = 0; j < n; ++j) {
      const float from_x = x[j], from_y = y[j];
      for (size_t i = 0; i < n; ++i) {
        const float dx = x[i] - from_x, dy = y[i] - from_y, q = 1 / (1 + dx * dx + dy * dy);
        closeness[i] += q;
        push_x[i] += q * q * dx;
        push_y[i] += q * q * dy;
      }
    }
    const auto total = static_cast<float>(std::accumulate(closeness.begin(), closeness.end(), 0.0) -
                                          static_cast<double>(n));
    const float exaggeration = step < kExaggeratedSteps ? 2.f : 1.f;
    const float rate = static_cast<float>(n) / 2;
    for (size_t i = 0; i < n; ++i) {
      speed_x[i] = 0.8f * speed_x[i] + rate * push_x[i] / total;
      speed_y[i] = 0.8f * speed_y[i] + rate * push_y[i] / total;
    }
    for (const auto& [i, j, affinity] : links) {
      const float dx = x[i] - x[j], dy = y[i] - y[j];
      const float pull = rate * exaggeration * affinity / (1 + dx * dx + dy * dy);
      speed_x[i] -= pull * dx;
      speed_y[i] -= pull * dy;
      speed_x[j] += pull * dx;
      speed_y[j] += pull * dy;
    }
    for (size_t i = 0; i < n; ++i) {
      x[i] += speed_x[i];
      y[i] += speed_y[i];
    }
  }
  std::vector<Disc> points(n);
  for (size_t i = 0; i < n; ++i) points[i] = {x[i], y[i]};
  return points;
}

// Along one axis, spreads the points over [-0.8, 0.8], half by their values and half by their
// ranks, so that a far outlier does not squeeze the rest. No two then coincide.
void Spread(std::vector<Disc>& discs, double Disc::* axis) {
  std::vector<Disc*> order;
  for (Disc& disc : discs) order.push_back(&disc);
  std::ranges::stable_sort(order, {}, axis);
  const double low = order.front()->*axis, range = std::max(order.back()->*axis - low, 1e-30);
  for (size_t rank = 0; rank < order.size(); ++rank) {
    const double by_rank = static_cast<double>(rank) / static_cast<double>(order.size() - 1);
    order[rank]->*axis = 0.8 * ((order[rank]->*axis - low) / range + by_rank - 1);
  }
}

// Moves each overlapping pair apart, the smaller disc more. Returns the least ratio of a distance
// to the sum of the radii before that.
double Separate(std::vector<Disc>& discs, double gap, double strength) {
  double least = 1;
  for (size_t i = 0; i < discs.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      Disc &a = discs[i], &b = discs[j];
      const double dx = a.x - b.x, dy = a.y - b.y, wanted = a.radius + b.radius + gap;
      if (dx * dx + dy * dy >= wanted * wanted) continue;
      const double distance = std::max(std::hypot(dx, dy), 1e-12);
      least = std::min(least, distance / (a.radius + b.radius));
      const double move = strength * (wanted - distance) / distance / (a.radius + b.radius);
      a.x += dx * move * b.radius;
      a.y += dy * move * b.radius;
      b.x -= dx * move * a.radius;
      b.y -= dy * move * a.radius;
    }
  }
  return least;
}

void FitToSquare(std::vector<Disc>& discs) {
  double extent = 0;
  for (const auto axis : {&Disc::x, &Disc::y}) {
    double low = INFINITY, high = -INFINITY;
    for (const Disc& disc : discs) {
      low = std::min(low, disc.*axis - disc.radius);
      high = std::max(high, disc.*axis + disc.radius);
    }
    for (Disc& disc : discs) disc.*axis -= (low + high) / 2;
    extent = std::max(extent, (high - low) / 2);
  }
  for (Disc& disc : discs) disc = {disc.x / extent, disc.y / extent, disc.radius / extent};
}

}  // namespace

std::vector<Disc> LayOutDiscs(const Matrix& similarity, std::span<const double> sizes,
                              const Monitor& monitor) {
  if (sizes.size() < 2) return std::vector<Disc>(sizes.size(), {0, 0, 1});
  StopCheck check_stop(monitor);
  std::vector<Disc> discs = Embed(similarity, check_stop);
  Spread(discs, &Disc::x);
  Spread(discs, &Disc::y);
  const double total = std::accumulate(sizes.begin(), sizes.end(), 0.0);
  for (size_t i = 0; i < discs.size(); ++i) {
    discs[i].radius = std::sqrt(kCoverage * sizes[i] / total);
  }
  const double gap = kGap * std::sqrt(kCoverage / static_cast<double>(discs.size()));
  for (int step = 0; step < kPackingSteps; ++step) {
    check_stop();
    const double gravity = step < kPackingSteps / 2 ? 0.997 : 1;
    for (Disc& disc : discs) disc = {disc.x * gravity, disc.y * gravity, disc.radius};
    Separate(discs, gap, 1);
  }
  const double shrink = Separate(discs, 0, 0);
  for (Disc& disc : discs) disc.radius *= shrink;
  FitToSquare(discs);
  return discs;
}

}  // namespace transartm
