// Fits a topic model and a recommender on a file of purchases, and saves both. Python opens the
// same files. Ctrl-C or the time limit stops it.

#include <transartm/transartm.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <iostream>
#include <memory>
#include <string>

namespace {

namespace fs = std::filesystem;
namespace ta = transartm;

// A regularizer of our own, R = ln phi_vt, which draws one topic t to one product v.
class Anchor : public ta::PhiRegularizer {
 public:
  Anchor(const std::string& topic, const std::string& product)
      : PhiRegularizer("anchor", {.strength = {1, 1, 1, 0.01},
                                  .scope = {.topics = {topic}, .modalities = {"product"}},
                                  .name = "anchor of " + topic}),
        product_(product) {}

  // Writes phi dR/dphi. The library confines it to the scope and scales it to the strength.
  Term Prepare(const ta::PhiContext& context) const override {
    return [this, &model = context.model](ta::BlockId block, ta::RowRange rows, float* out) {
      const auto anchor = model.layout->vocabulary->Find(block, product_);
      for (size_t row = rows.begin; row < rows.end; ++row, out += model.phi->stride()) {
        std::fill_n(out, model.num_topics(), row == anchor ? 1.f : 0.f);
      }
    };
  }

 private:
  void Describe(ta::Parameters& saved) const override { saved.Set("product", product_); }

  std::string product_;
};

std::atomic<bool> interrupted = false;

ta::Monitor ConsoleMonitor(double seconds) {
  std::signal(SIGINT, [](int) { interrupted = true; });
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  return {
      .should_stop = [=] { return interrupted || std::chrono::steady_clock::now() >= deadline; },
      .on_progress = [](const ta::Progress& at) { std::cerr << at.done << ' ' << at.task << '\r'; },
      .on_warning = [](const std::string& message) { std::cerr << "Warning: " << message << '\n'; },
  };
}

void Train(const fs::path& file, const fs::path& folder, const ta::Monitor& monitor) {
  const ta::Collection purchases = ta::ReadVowpalWabbit(file, {}, monitor);

  ta::MasterModel model({.topic_names = {"baby", "party", "garden"},
                         .regularizers = {std::make_shared<Anchor>("baby", "nappies"),
                                          std::make_shared<Anchor>("party", "beer"),
                                          std::make_shared<Anchor>("garden", "compost")}});
  model.Fit(purchases, {}, monitor);
  std::cout << "Held-out perplexity " << model.Perplexity(purchases, true, monitor) << '\n';

  ta::Recommender recommender({.target = "product"});
  recommender.Fit(purchases, monitor);

  // A call that takes under 50 ms may never ask.
  if (monitor.should_stop()) throw ta::Cancelled();
  fs::create_directories(folder);
  model.Save(folder / "topics.model");
  recommender.Save(folder / "products.recommender");
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3 && argc != 4) {
    std::cerr << "Usage: train PURCHASES.vw FOLDER [SECONDS]\n";
    return 2;
  }
  try {
    Train(argv[1], argv[2], ConsoleMonitor(argc == 4 ? std::stod(argv[3]) : 3600));
    return 0;
  } catch (const ta::Cancelled&) {
    std::cerr << "Stopped; nothing was saved.\n";
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
  }
  return 1;
}
