#include "lauxlib.h"
#include "lualib.h"

static const char script[] =
    "local composite, primes = {}, {}\n"
    "for n = 2, 600000 do\n"
    "  if not composite[n] then\n"
    "    primes[#primes + 1] = n\n"
    "    for multiple = n * n, 600000, n do composite[multiple] = true end\n"
    "  end\n"
    "end\n"
    "local hash, words = 0, {}\n"
    "for i, p in ipairs(primes) do\n"
    "  hash = (hash << 5 ~ hash >> 59) + p * -7 // 3 + -p % 11\n"
    "  words[i] = string.format('%x:%5.2f', hash & 0xffffff, p / 7)\n"
    "end\n"
    "table.sort(words)\n"
    "local text = table.concat(words, ' ')\n"
    "print(#primes, hash, #text, select(2, text:gsub('%a%d+:', string.upper)))\n"
    "print(string.unpack('<i3>I5d', string.pack('<i3>I5d', -70000, 1 << 33, 0.1)))\n"
    "print(utf8.len(utf8.char(72, 228, 8364, 128512)), math.tointeger(2 ^ 53), text:sub(-20))\n"
    "local function fib(n) return n < 2 and n or fib(n - 1) + fib(n - 2) end\n"
    "local next_fib = coroutine.wrap(function() for n = 25, 28 do coroutine.yield(fib(n)) end end)\n"
    "print(next_fib(), next_fib(), next_fib(), next_fib(), pcall(error, 'caught'))\n"
    "print(load(string.dump(function(a) return a // -4, a % -4 end))(math.mininteger + 1))\n";

int main(void) {
  lua_State *state = luaL_newstate();
  luaL_openlibs(state);
  if (luaL_dostring(state, script)) {
    puts(lua_tostring(state, -1));
    return 1;
  }
  lua_close(state);
}
