// The intrinsics for scalars of the default CHARACTER kind. Positions count from 1.
#include "FortranDescriptor.h"

using namespace ompspirv;
using namespace ompspirv::fortran;

namespace {

/// The first or the last of the positions below `count` for which the test holds; or 0.
template <class Test>
int64_t findPosition(int64_t count, bool isBackwards, Test holds) {
  for (int64_t turn = 0; turn < count; ++turn)
    if (const int64_t position = isBackwards ? count - 1 - turn : turn; holds(position))
      return position + 1;
  return 0;
}

bool isAmong(char letter, const char *set, int64_t length) {
  return findPosition(length, false, [=](int64_t at) { return set[at] == letter; }) != 0;
}

void allocateText(Descriptor &result, int64_t length) {
  result.establish(Type::Character, length, 0);
  result.allocate();
}

void adjust(Descriptor &result, const Descriptor &texts, bool isRight) {
  const int64_t length = texts.elementBytes;
  result.copyFrom(texts);
  result.attribute = Descriptor::Attribute::Allocatable;
  result.allocate();
  for (int64_t index = 0; index < texts.count(); ++index) {
    const char *text = texts.element(index);
    const int64_t edge = findPosition(length, isRight, [=](int64_t at) { return text[at] != ' '; });
    const int64_t shift = isRight ? edge - length : edge - 1;
    for (int64_t at = 0; at < length; ++at)
      result.element(index)[at] = at + shift >= 0 && at + shift < length ? text[at + shift] : ' ';
  }
}

} // namespace

extern "C" {

/// The shorter text counts as padded with blanks.
int32_t _FortranACharacterCompareScalar1(const char *left, const char *right, int64_t leftLength,
                                         int64_t rightLength) {
  for (int64_t at = 0; at < max(leftLength, rightLength); ++at) {
    const auto one = static_cast<uint8_t>(at < leftLength ? left[at] : ' ');
    const auto other = static_cast<uint8_t>(at < rightLength ? right[at] : ' ');
    if (one != other)
      return one < other ? -1 : 1;
  }
  return 0;
}

int64_t _FortranAIndex1(const char *text, int64_t length, const char *part, int64_t partLength,
                        bool isBackwards) {
  return findPosition(length - partLength + 1, isBackwards, [=](int64_t at) {
    return _FortranACharacterCompareScalar1(text + at, part, partLength, partLength) == 0;
  });
}
int64_t _FortranAScan1(const char *text, int64_t length, const char *set, int64_t setLength,
                       bool isBackwards) {
  return findPosition(length, isBackwards,
                      [=](int64_t at) { return isAmong(text[at], set, setLength); });
}
int64_t _FortranAVerify1(const char *text, int64_t length, const char *set, int64_t setLength,
                         bool isBackwards) {
  return findPosition(length, isBackwards,
                      [=](int64_t at) { return !isAmong(text[at], set, setLength); });
}

void _FortranATrim(Descriptor &result, const Descriptor &text) {
  allocateText(result, _FortranAVerify1(text.base, text.elementBytes, " ", 1, true));
  copyElements(result, text);
}
void _FortranARepeat(Descriptor &result, const Descriptor &text, int64_t copies) {
  allocateText(result, max<int64_t>(copies, 0) * text.elementBytes);
  for (int64_t at = 0; at < result.elementBytes; ++at)
    result.base[at] = text.base[at % text.elementBytes];
}
void _FortranAAdjustl(Descriptor &result, const Descriptor &texts) { adjust(result, texts, false); }
void _FortranAAdjustr(Descriptor &result, const Descriptor &texts) { adjust(result, texts, true); }
}
