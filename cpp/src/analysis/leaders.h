#pragma once

#include <algorithm>
#include <span>
#include <vector>

namespace transartm {

// The few items with the highest positive scores so far, best first. Of equal ones the first wins.
template <typename Item>
class Leaders {
 public:
  struct Entry {
    float score;
    Item item;
  };

  explicit Leaders(size_t count) : count_(count) {}

  const std::vector<Entry>& entries() const { return entries_; }

  bool Admits(float score) const { return count_ > 0 && score > to_beat_; }

  void Offer(float score, Item item) {
    if (!Admits(score)) return;
    const auto place = std::ranges::upper_bound(entries_, score, std::greater(), &Entry::score);
    entries_.insert(place, {score, std::move(item)});
    if (entries_.size() > count_) entries_.pop_back();
    if (entries_.size() == count_) to_beat_ = entries_.back().score;
  }

  // Keeps only the best of the entries for which `is_alike` holds.
  template <typename Alike>
  void OfferUnlike(float score, Item item, Alike is_alike) {
    const auto alike = std::ranges::find_if(entries_, is_alike);
    if (alike != entries_.end()) {
      if (alike->score >= score) return;
      entries_.erase(alike);
    }
    Offer(score, std::move(item));
  }

 private:
  size_t count_;
  float to_beat_ = 0;
  std::vector<Entry> entries_;
};

// The positions of the `count` largest positive values.
template <typename Value>
Leaders<size_t> Largest(std::span<Value> values, size_t count) {
  Leaders<size_t> leaders(count);
  for (size_t i = 0; i < values.size(); ++i) {
    if (leaders.Admits(static_cast<float>(values[i]))) {
      leaders.Offer(static_cast<float>(values[i]), i);
    }
  }
  return leaders;
}

}  // namespace transartm
