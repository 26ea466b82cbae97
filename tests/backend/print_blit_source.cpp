#include <cltx/backend/blit/source.hpp>

#include <cstdio>

int main() { return std::fputs(cltx::blit::source, stdout) < 0 ? 1 : 0; }
