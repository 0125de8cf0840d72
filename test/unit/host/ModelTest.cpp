// Seeded random directives, checked after each step against a model that keeps one record for each
// word of memory and knows nothing of ranges, staging or queues.
#include "Harness.h"

#include <algorithm>
#include <optional>
#include <random>
#include <set>

namespace ompspirv::test {
namespace {

/// The first `pointerWords` of memory are pointers into the rest.
constexpr size_t words = 48;
constexpr size_t pointerWords = 12;
using Memory = std::array<uint64_t, words>;

struct Request {
  size_t first;
  size_t count;
  uint64_t type;
};

struct Directive {
  std::vector<Request> requests;
  std::vector<size_t> attachments;
};

class Model {
public:
  struct Block {
    int dynamicCount = 0;
    int holdCount = 0;
  };
  struct Word {
    std::shared_ptr<Block> block;
    std::optional<uint64_t> value; ///< Nothing if it is undefined.
    std::optional<uint64_t> attached;
  };

  explicit Model(const Memory &real) : host(real), origin(addressOf(real.data())) {}

  /// Whether all of the request's words are in one block, or all in none.
  [[nodiscard]] bool isUniform(const Request &request) const {
    return std::ranges::all_of(
        std::span(device).subspan(request.first, request.count),
        [&](const Word &word) { return word.block == device[request.first].block; });
  }

  void reserve(const Request &request) {
    if (device[request.first].block)
      return;
    const auto block = std::make_shared<Block>();
    for (Word &word : std::span(device).subspan(request.first, request.count))
      word.block = block;
  }

  /// After `reserve`, and after the real directive, whose device addresses it needs.
  void enter(const Directive &directive) {
    const auto isNew = [&](size_t word) { return isUnused(*device[word].block); };
    for (const Request &request : directive.requests)
      if ((request.type & to) != 0 && (isNew(request.first) || (request.type & always) != 0))
        copyIn(request);
    for (const size_t pointer : directive.attachments) {
      const size_t pointee = (host[pointer] - origin) / sizeof(uint64_t);
      if (device[pointer].block && device[pointee].block && (isNew(pointer) || isNew(pointee)))
        device[pointer].value = device[pointer].attached =
            addressOf(omp_get_mapped_ptr(pointerTo(host[pointer]), 0));
    }
    for (int *count : countsOf(directive))
      ++*count;
  }

  void leave(const Directive &directive) {
    for (int *count : countsOf(directive))
      *count = std::max(*count - 1, 0);
    for (const Request &request : directive.requests)
      if (isPresent(request) && (request.type & remove) != 0)
        *countOf(request) = 0;
    for (const Request &request : directive.requests)
      if (isPresent(request) && (request.type & from) != 0 &&
          (isUnused(*device[request.first].block) || (request.type & always) != 0))
        copyOut(request);
    for (Word &word : device)
      if (word.block && isUnused(*word.block))
        word = {};
  }

  void update(const Request &request) {
    if (isPresent(request))
      (request.type & to) != 0 ? copyIn(request) : copyOut(request);
  }

  Memory host;
  std::array<Word, words> device;

private:
  static bool isUnused(const Block &block) { return block.dynamicCount + block.holdCount == 0; }

  [[nodiscard]] bool isPresent(const Request &request) const {
    return device[request.first].block && isUniform(request);
  }

  [[nodiscard]] int *countOf(const Request &request) const {
    Block &block = *device[request.first].block;
    return (request.type & hold) != 0 ? &block.holdCount : &block.dynamicCount;
  }

  [[nodiscard]] std::set<int *> countsOf(const Directive &directive) const {
    std::set<int *> counts;
    for (const Request &request : directive.requests)
      if (isPresent(request))
        counts.insert(countOf(request));
    return counts;
  }

  void copyIn(const Request &request) {
    for (size_t word = request.first; word < request.first + request.count; ++word)
      device[word].value = device[word].attached.value_or(host[word]);
  }

  void copyOut(const Request &request) {
    for (size_t word = request.first; word < request.first + request.count; ++word)
      if (!device[word].attached)
        host[word] = device[word].value.value();
  }

  Address origin;
};

class RandomDirectives : public HostTest, public testing::WithParamInterface<int> {
protected:
  size_t below(size_t limit) { return random() % limit; }
  uint64_t sometimes(uint64_t bits) { return below(5) == 0 ? bits : 0; }
  uint64_t freshValue(size_t word) {
    return word < pointerWords ? addressOf(&memory[pointerWords + below(words - pointerWords)])
                               : random();
  }

  Request randomRequest(uint64_t type) {
    const size_t first = below(words);
    return {first, 1 + below(std::min<size_t>(8, words - first)), type};
  }

  /// Entering a range that is partly mapped is an error, so those are left out.
  Directive randomEntry(uint64_t motion) {
    Directive directive;
    for (size_t count = 1 + below(4); count-- > 0;) {
      const Request request =
          randomRequest((random() & motion) | sometimes(always) | sometimes(hold));
      if (!model.isUniform(request))
        continue;
      model.reserve(request);
      directive.requests.push_back(request);
    }
    for (size_t count = below(6); count-- > 0;)
      directive.attachments.push_back(below(pointerWords));
    return directive;
  }

  Clauses clausesOf(const Directive &directive) {
    Clauses clauses;
    for (const size_t pointer : directive.attachments)
      clauses.push_back({&memory[pointer], pointerTo(memory[pointer]), sizeof(void *), attach});
    for (const Request &request : directive.requests)
      clauses.push_back(section(&memory[request.first], 0, request.count, request.type));
    return clauses;
  }

  /// Compares the device's side, then writes to it as a kernel would.
  void checkAndChangeDevice() {
    for (size_t word = 0; word < words; ++word) {
      Model::Word &expected = model.device[word];
      ASSERT_EQ(isMapped(&memory[word]), expected.block != nullptr) << "word " << word;
      if (expected.value) {
        ASSERT_EQ(onDevice(memory[word]), *expected.value) << "word " << word;
      }
      if (expected.block && !expected.attached && (!expected.value || below(4) == 0))
        expected.value = onDevice(memory[word]) = freshValue(word);
    }
  }

  void step() {
    if (const size_t choice = below(8); choice < 2) {
      const Directive directive = randomEntry(to);
      enter(clausesOf(directive));
      model.enter(directive);
    } else if (choice < 4) {
      const Directive directive = randomEntry(tofrom);
      program.run(
          clausesOf(directive),
          [&](auto) {
            model.enter(directive);
            checkAndChangeDevice();
          },
          0, below(2) == 0);
      model.leave(directive);
    } else if (choice < 7) {
      Directive directive;
      for (size_t count = 1 + below(6); count-- > 0;)
        directive.requests.push_back(randomRequest((random() & from) | sometimes(always) |
                                                   sometimes(hold) | sometimes(remove)));
      leave(clausesOf(directive));
      model.leave(directive);
    } else {
      const Request request = randomRequest(below(2) == 0 ? to : from);
      update(clausesOf({{request}}));
      model.update(request);
    }
  }

  std::mt19937_64 random{static_cast<uint64_t>(GetParam())};
  Memory memory{};
  Model model{memory};
};

TEST_P(RandomDirectives, AgreeWithTheModel) {
  for (size_t word = 0; word < words; ++word)
    model.host[word] = memory[word] = freshValue(word);
  for (int index = 0; index < 500 && !HasFailure(); ++index) {
    SCOPED_TRACE(index);
    step();
    EXPECT_EQ(memory, model.host);
    checkAndChangeDevice();
    const size_t word = below(words);
    model.host[word] = memory[word] = freshValue(word);
  }
  for (const uint64_t &word : memory)
    leave({whole(word, remove), whole(word, remove | hold)});
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomDirectives, testing::Range(0, 40));

} // namespace
} // namespace ompspirv::test
