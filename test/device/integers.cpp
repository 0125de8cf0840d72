// Wide and odd integers, bit operations and overflow checks agree with the host's.
// RUN: %offload-cxx -std=c++20 %s -o %t -Wno-bit-int-extension
// RUN: %run %t
#include "Inputs/agree.h"

#include <bit>
#include <functional>

using Word = unsigned long;

template <class T>
void arithmetic(Word a, Word b, Word *&out) {
  const T x = (T(a) << 13) * T(b) + T(a), y = T(b >> 9) | T(1);
  for (const T value : {T(x + y), T(x / y), T(x % y), T(x >> int(b % 19)), T(x < y)}) {
    *out++ = Word(value);
    *out++ = Word(value >> 10 >> (sizeof(T) > 8 ? 54 : 0));
  }
  *out++ = std::bit_cast<Word>(double(x));
}

struct Fields {
  unsigned small : 3;
  int wide : 21;
  long rest : 17;
} __attribute__((packed));

void compute(int index, Word *out) {
  const Word a = (index * 0x9e3779b97f4a7c15) >> index % 64, b = ~a * 0xbf58476d1ce4e5b9;
  arithmetic<unsigned __int128>(a, b, out);
  arithmetic<__int128>(a >> 20, b >> 3, out);
  arithmetic<unsigned _BitInt(23)>(a, b, out);
  *out++ = std::countl_zero(a) + 100 * std::countr_zero(a) + 10000 * std::popcount(a);
  *out++ = std::rotl(a, index) ^ __builtin_bswap64(b) ^ __builtin_bitreverse32(a);
  long product;
  *out++ = __builtin_mul_overflow(long(a), index - 50L, &product);
  *out++ = product;
  *out++ = __builtin_elementwise_add_sat(int(a), int(b));
  const Fields fields{unsigned(a & 7), int(b) >> 11, long(a) >> 47};
  *out++ = fields.small + fields.wide * fields.rest;
}

int main() { checkAgainstHost<Word, 39, compute>(200, std::equal_to()); }
