// <string.h>.
#include "Heap.h"

using namespace ompspirv;

namespace {

using Byte = unsigned char;

const Byte *bytesOf(const void *memory) { return static_cast<const Byte *>(memory); }

} // namespace

extern "C" {

void *memcpy(void *to, const void *from, size_t size) { return __builtin_memcpy(to, from, size); }
void *memmove(void *to, const void *from, size_t size) { return __builtin_memmove(to, from, size); }
void *memset(void *to, int32_t byte, size_t size) { return __builtin_memset(to, byte, size); }
void *mempcpy(void *to, const void *from, size_t size) {
  return static_cast<char *>(memcpy(to, from, size)) + size;
}

int32_t memcmp(const void *a, const void *b, size_t size) {
  for (size_t at = 0; at < size; ++at)
    if (bytesOf(a)[at] != bytesOf(b)[at])
      return bytesOf(a)[at] - bytesOf(b)[at];
  return 0;
}

int32_t bcmp(const void *a, const void *b, size_t size) { return memcmp(a, b, size); }

const void *memchr(const void *memory, int32_t byte, size_t size) {
  for (size_t at = 0; at < size; ++at)
    if (bytesOf(memory)[at] == static_cast<Byte>(byte))
      return bytesOf(memory) + at;
  return nullptr;
}

const void *memrchr(const void *memory, int32_t byte, size_t size) {
  while (size-- > 0)
    if (bytesOf(memory)[size] == static_cast<Byte>(byte))
      return bytesOf(memory) + size;
  return nullptr;
}

void *memccpy(void *to, const void *from, int32_t byte, size_t size) {
  const void *found = memchr(from, byte, size);
  void *end = mempcpy(to, from, found != nullptr ? bytesOf(found) - bytesOf(from) + 1 : size);
  return found != nullptr ? end : nullptr;
}

size_t strnlen(const char *text, size_t limit) {
  size_t length = 0;
  while (length < limit && text[length] != 0)
    ++length;
  return length;
}

size_t strlen(const char *text) { return strnlen(text, SIZE_MAX); }

int32_t strncmp(const char *a, const char *b, size_t limit) {
  for (size_t at = 0; at < limit; ++at)
    if (a[at] != b[at] || a[at] == 0)
      return bytesOf(a)[at] - bytesOf(b)[at];
  return 0;
}

int32_t strcmp(const char *a, const char *b) { return strncmp(a, b, SIZE_MAX); }
int32_t strcoll(const char *a, const char *b) { return strcmp(a, b); }

char *stpcpy(char *to, const char *from) {
  return static_cast<char *>(mempcpy(to, from, strlen(from) + 1)) - 1;
}

char *strcpy(char *to, const char *from) {
  stpcpy(to, from);
  return to;
}

char *stpncpy(char *to, const char *from, size_t size) {
  const size_t length = strnlen(from, size);
  return static_cast<char *>(memset(mempcpy(to, from, length), 0, size - length));
}

char *strncpy(char *to, const char *from, size_t size) {
  stpncpy(to, from, size);
  return to;
}

size_t strxfrm(char *to, const char *from, size_t size) {
  const size_t length = strlen(from);
  if (length < size)
    stpcpy(to, from);
  return length;
}

char *strncat(char *to, const char *from, size_t limit) {
  *static_cast<char *>(mempcpy(to + strlen(to), from, strnlen(from, limit))) = 0;
  return to;
}

char *strcat(char *to, const char *from) { return strncat(to, from, SIZE_MAX); }

const void *strchr(const char *text, int32_t letter) {
  return memchr(text, letter, strlen(text) + 1);
}

const void *strrchr(const char *text, int32_t letter) {
  return memrchr(text, letter, strlen(text) + 1);
}

const char *strstr(const char *text, const char *wanted) {
  const size_t length = strlen(wanted);
  for (; strncmp(text, wanted, length) != 0; ++text)
    if (*text == 0)
      return nullptr;
  return text;
}

size_t strspn(const char *text, const char *accepted) {
  size_t length = 0;
  while (text[length] != 0 && strchr(accepted, text[length]) != nullptr)
    ++length;
  return length;
}

size_t strcspn(const char *text, const char *rejected) {
  size_t length = 0;
  while (strchr(rejected, text[length]) == nullptr)
    ++length;
  return length;
}

const char *strpbrk(const char *text, const char *wanted) {
  text += strcspn(text, wanted);
  return *text != 0 ? text : nullptr;
}

char *strtok_r(char *text, const char *separators, char **rest) {
  char *token = text != nullptr ? text : *rest;
  token += strspn(token, separators);
  *rest = token + strcspn(token, separators);
  if (*token == 0)
    return nullptr;
  if (**rest != 0)
    *(*rest)++ = 0;
  return token;
}

char *strtok(char *text, const char *separators) {
  static char *rest;
  return strtok_r(text, separators, &rest);
}

char *strndup(const char *text, size_t limit) {
  const size_t length = strnlen(text, limit);
  auto *copy = static_cast<char *>(heap::allocate(length + 1));
  if (copy != nullptr)
    *static_cast<char *>(mempcpy(copy, text, length)) = 0;
  return copy;
}

char *strdup(const char *text) { return strndup(text, SIZE_MAX); }
}
