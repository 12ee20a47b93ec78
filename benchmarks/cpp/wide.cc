// The C++ side of benchmarks/wide. It runs one job, and prints its CPU seconds, its wall seconds
// and its peak megabytes above what the process held before.
//
//   transartm_wide JOB TOPICS THREADS FIT_PASSES DATA [MODEL]

#include <sys/resource.h>
#include <transartm/transartm.h>

#include <chrono>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

namespace {

namespace ta = transartm;

constexpr size_t kOfflinePasses = 2;
constexpr size_t kQueries = 200;

double ResidentMegabytes(const std::string& field) {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != field;) {
  }
  double kilobytes = 0;
  status >> kilobytes;
  return kilobytes / 1024;
}

double CpuSeconds() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const auto seconds = [](timeval time) { return time.tv_sec + time.tv_usec * 1e-6; };
  return seconds(usage.ru_utime) + seconds(usage.ru_stime);
}

// Ends the process, so that freeing a result is not timed.
template <typename Work>
[[noreturn]] void Measure(const Work& work) {
  std::ofstream("/proc/self/clear_refs") << 5;  // resets the peak
  const double before = ResidentMegabytes("VmRSS:");
  const auto wall = std::chrono::steady_clock::now();
  const double cpu = CpuSeconds();
  const auto report = [&] {
    std::cout << CpuSeconds() - cpu << ' '
              << std::chrono::duration<double>(std::chrono::steady_clock::now() - wall).count()
              << ' ' << ResidentMegabytes("VmHWM:") - before << std::endl;
    std::exit(0);
  };
  if constexpr (std::is_void_v<decltype(work())>) {
    work();
    report();
  } else {
    [[maybe_unused]] const auto result = work();
    report();
  }
  std::abort();
}

void ReadText(const std::string& job, const std::filesystem::path& path, size_t threads) {
  ta::ReadOptions options;
  options.num_threads = threads;
  if (job == "import") options.folder = "b";
  if (job == "read uci") Measure([&] { return ta::ReadUci(path, options); });
  if (job == "read vw" || job == "import") {
    Measure([&] { return ta::ReadVowpalWabbit(path, options); });
  }
}

void Fit(const std::string& job, const ta::Collection& data, size_t topics, size_t threads,
         size_t passes) {
  ta::ModelOptions options;
  options.num_topics = topics;
  options.num_threads = threads;
  ta::MasterModel model(options);
  ta::FitOptions fit;
  fit.max_passes = passes;
  if (job == "fit") Measure([&] { model.Fit(data, fit); });

  ta::RecommenderOptions items;
  items.target = "item";
  items.num_threads = threads;
  ta::Recommender recommender(items);
  if (job == "recommender fit") Measure([&] { recommender.Fit(data); });

  model.Initialize(data);
  ta::OfflineOptions offline;
  offline.num_collection_passes = kOfflinePasses;
  if (job == "fit_offline") Measure([&] { model.FitOffline(data, offline); });
  if (job == "fit_online") Measure([&] { model.FitOnline(data); });
}

void UseModel(const std::string& job, const ta::Collection& data, const std::string& path) {
  if (job == "recommend") {
    const ta::Recommender recommender = ta::Recommender::Load(path);
    std::vector<std::string> ids = recommender.container_ids();
    ids.resize(std::min(ids.size(), kQueries));
    Measure([&] { return recommender.Recommend(ids); });
  }
  if (job == "load") Measure([&] { return ta::MasterModel::Load(path); });
  ta::MasterModel model = ta::MasterModel::Load(path);
  if (job == "save") Measure([&] { model.Save("model"); });
  if (job == "get_phi") Measure([&] { return model.GetPhi(); });
  if (job == "transform") Measure([&] { return model.Transform(data); });
  if (job == "perplexity") Measure([&] { return model.Perplexity(data, true); });
  if (job == "partial_fit") Measure([&] { model.PartialFit(data); });
  if (job == "surprise") Measure([&] { return ta::Surprise(model, data).PValues(); });
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const std::string& job = arguments.at(0);
  const size_t threads = std::stoul(arguments.at(2));
  ReadText(job, arguments.at(4), threads);
  const ta::Collection data = ta::OpenCollection(arguments[4]);
  if (job == "write vw") Measure([&] { ta::WriteVowpalWabbit(data, "a.vw"); });
  if (job == "save batches") Measure([&] { return ta::SaveCollection(data, "b"); });
  if (arguments.size() > 5) {
    UseModel(job, data, arguments[5]);
  } else {
    Fit(job, data, std::stoul(arguments[1]), threads, std::stoul(arguments[3]));
  }
  std::cerr << "unknown job " << job << '\n';
  return 2;
}
