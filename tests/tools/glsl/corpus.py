"""Shaders across GLSL ES 1.00 and WebGL 1's added limits. Chromium says which are valid.

A case is "globals | body of main". It is a fragment shader's unless it starts with "V:", and
"globals || globals" gives the vertex shader's and then the fragment shader's.
"""

_CASES = r"""
| float a = 1;
| float a = 1.0f;
| float a = 1e3 + .5 + 5. + 1.e-2;
| int a = 0x1F + 017;
| int a = 09;
| int a = 5 % 2;
| int a = 1 << 2;
| int a = ~1;
| int a = 1 & 2;
| bool a = true ^^ false;
| uint a;
| float a = 1.0; a += 1;
| vec3 a = vec3(1) * 2;
| vec3 a = vec3(1, 2.0, true);
| vec3 a = vec3(1.0, 2.0);
| vec2 a = vec2(1.0, 2.0, 3.0);
| vec2 a = vec2(vec4(1.0));
| mat3 a = mat3(mat4(1.0));
| mat2 a = mat2(vec4(1.0));
| mat2x2 a;
| vec4 a; a.xx = vec2(1.0);
| vec4 a; float b = a.xg.x;
| vec2 a; float b = a.z;
| float a; float b = a.x;
| mat2 a; a = transpose(a);
| mat2 a; a = inverse(a);
| float a = round(1.5);
| int a = max(1, 2);
| int a = 1; a = abs(-a * 2);
| ivec2 a; float b = abs(float(a.x)) + max(1e1, 2.0);
| float a = 1.0f + .5F;
| float x1f, a1; vec2 b; int c = 0x1f;
void f() {}; |
HEAD #extension GL_OES_standard_derivatives : enable\n | oops;
| float a = mod(3.0, 2.0) + step(1.0, 2.0) + atan(1.0, 2.0) + exp2(1.0);
| bvec2 a = lessThan(vec2(1.0), vec2(2.0)); bool b = any(not(a));
| if (1) {}
| float a = true ? 1.0 : 2;
| switch (1) { default: break; }
| return 1.0;
| break;
| if (gl_FragCoord.x < 0.0) discard;
V: | discard;
| while (false) {}
| do {} while (false);
| for (;;) { break; }
| for (int i = 0; i < 3; i++) {}
| for (int i = 3; i >= 0; --i) { continue; }
| for (float x = 0.0; x != 1.0; x += 0.5) {}
| for (int i = 0; i < 3; i *= 2) {}
| for (int i = 0; i < 3; i = i + 1) {}
| for (int i = 0; 3 > i; i++) {}
| for (int i = 0; (i < 3); (i++)) {}
| for (int i = 0, j = 0; i < 3; i++) {}
| int i; for (i = 0; i < 3; i++) {}
| for (int i = 0; i < 3; i++) { i = 2; }
| for (int i = 0; i < 3; i++) { { int i = 1; i++; } }
| for (int i = 0; i < 3; i++) { int i = 1; }
| for (int i = 0; i < 3 && true; i++) {}
| for (vec2 v = vec2(0.0); v.x < 1.0; v.x += 1.0) {}
| for (int i = 0; i < 3; i++) for (int j = 0; j < i; j++) {}
| for (int i = 0; i < 3; i++) for (int j = i; j < 3; j++) {}
| for (int i = 0; i < int(max(2.0, 3.0)); i++) {}
| for (int i = 0; i < gl_MaxDrawBuffers; i++) {}
uniform int n; | for (int i = 0; i < n; i++) {}
uniform int n; | for (int i = 0; i < 9; i++) { if (i >= n) break; }
const int n = 2; | for (int i = n; i < n * 2; i += n - 1) {}
const ivec2 n = ivec2(2); | for (int i = 0; i < n.y; i++) {}
#define N 3\n | for (int i = 0; i < N; i++) {}
#define LOOP(k) for (int k = 0; k < 3; k++)\n | LOOP(i) LOOP(j) {}
#define W while\n | W (false) {}
void f(inout int a) { a++; } | for (int i = 0; i < 3; i++) { f(i); }
void f(out int a) { a = 1; } | for (int i = 0; i < 3; i++) { f(i); }
void f(int a) { a++; } | for (int i = 0; i < 3; i++) { f(i); }
int f() { return 3; } | for (int i = 0; i < f(); i++) {}
void f(const int n) { for (int i = 0; i < n; i++) {} } | f(1);
| float a[3]; for (int i = 0; i < 2; i++) a[i + 1] = 1.0;
| float a[3]; int i = 1; a[i] = 1.0;
| vec3 a; int i = 1; a[i] = 1.0;
| mat3 a; int i = 1; a[i][0] = 1.0;
| float a[3]; a[3] = 1.0;
| float a[3]; a[-1] = 1.0;
| float a[0];
| float a[2]; float b[2]; a = b;
| float a[2]; float b[2]; bool c = a == b;
| float a[2] = float[2](1.0, 2.0);
| float a[2]; int n = a.length();
| float a[2][2];
| float[2] a;
| int n = 2; float a[n];
| const int n = 2; float a[n + 1];
uniform vec4 u[4]; uniform int k; | gl_FragColor = u[k];
V: uniform vec4 u[4]; uniform int k; | gl_Position = u[k];
V: uniform int k; | vec4 a[2]; gl_Position = a[k];
V: uniform mat4 u; uniform int k; | gl_Position = u[k];
uniform sampler2D s[2]; | for (int i = 0; i < 2; i++) gl_FragColor += texture2D(s[i], vec2(0.0));
uniform sampler2D s[2]; | gl_FragColor = texture2D(s[1], vec2(0.0), 1.0);
uniform sampler2D texture; | gl_FragColor = texture2D(texture, vec2(0.0));
uniform sampler2D s; | gl_FragColor = texture(s, vec2(0.0));
uniform sampler2D s; | gl_FragColor = texture2DLod(s, vec2(0.0), 0.0);
V: uniform sampler2D s; | gl_Position = texture2DLod(s, vec2(0.0), 0.0);
V: uniform sampler2D s; | gl_Position = texture2D(s, vec2(0.0), 1.0);
uniform samplerCube s; | gl_FragColor = textureCube(s, vec3(1.0));
uniform sampler3D s; |
| sampler2D s;
uniform float u; | u = 1.0;
uniform float u = 1.0; |
uniform float u; float g = u * 2.0; | gl_FragColor = vec4(g);
float a = 1.0; float b = a; | gl_FragColor = vec4(b);
uniform vec3 u; vec3 g = normalize(u); | gl_FragColor.rgb = g;
float f() { return 1.0; } float g = f(); |
float g = gl_FragCoord.x; |
V: attribute float p; float g = p; |
const float c = sin(1.0) * sqrt(2.0); |
uniform float u; const float c = u; |
const float c; |
| const float c = 1.0; c = 2.0;
attribute vec3 a; |
V: attribute int a; |
V: attribute vec3 a[2]; |
V: attribute mat2 a; |
V: attribute vec3 a; | a = vec3(1.0);
V: | attribute vec3 a;
V: varying int v; |
V: struct S { float x; }; varying S v; |
V: varying vec2 v[2]; | v[1] = vec2(1.0);
in vec3 v; |
out vec4 o; |
layout(location = 0) uniform float u; |
| gl_FragCoord.x = 1.0;
| gl_FragData[0] = vec4(1.0);
| gl_FragData[1] = vec4(1.0);
| gl_FragData[0] = vec4(1.0); gl_FragColor = vec4(1.0);
| gl_FragDepth = 0.5;
| bool a = gl_FrontFacing; vec2 b = gl_PointCoord; float c = gl_DepthRange.near;
V: | gl_PointSize = 2.0;
V: | int a = gl_VertexID;
V: | gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;
| float gl_mine;
| float webgl_mine;
| float _webgl_mine;
| float my_webgl_name;
| float a__b;
| float LONG256;
| float LONG257;
| float smooth, layout, sample, patch, buffer, shared, centroid;
| float uint, case, filter, active, common, char, register, size_t, NULL;
| float flat;
| float class;
| float half;
| float input;
| float double;
| float union;
| float $a;
float inverse(float x) { return 1.0 / x; } mat2 transpose(mat2 m) { return m; } | float a = inverse(2.0);
float sin(float x) { return x; } |
float sin(int x) { return 1.0; } | float a = sin(1);
float f(float x); float f(float x) { return x; } | float a = f(1.0);
float f(float x); | float a = f(1.0);
float f(float x) { return x; } int f(float x) { return 1; } |
float f(float x) { return f(x); } | float a = f(1.0);
float f(float x) { return f(x); } |
float g(float x); float f(float x) { return g(x); } float g(float x) { return f(x); } | float a = f(1.0);
float f() { } |
float f() { return 1; } |
void f(void) { return; } | f();
void f(float a[2]) {} | float b[2]; f(b);
void f(out float a) {} | f(1.0);
void f(const out float a) {} |
void f(in const float a) {} |
void f(float a) { float a; } |
void f(float, int) {} |
| void g();
| float a; float a;
| float a = 1.0; { float a = a + 1.0; }
| float sin = 1.0;
| float a = (1.0, 2.0);
| ;;
; |
struct S { float x; vec2 y[2]; }; | S s; s.y[1].x = s.x;
struct S { float x; }; | S a = S(1.0), b = a; bool c = a == b;
struct S { float x; }; | S a, b; S c = true ? a : b;
struct S { float x[2]; }; | S a, b; a = b;
struct S { struct T { float x; } t; }; |
struct S { }; |
struct { float x; } s; | s.x = 1.0;
| struct S { float x; } s; s.x = 1.0;
struct A { float x; }; struct B { A a; }; struct C { B b; }; struct D { C c; }; uniform D d; |
struct A { float x; }; struct B { A a; }; struct C { B b; }; struct D { C c; }; struct E { D d; }; |
| highp float a; lowp vec2 b; mediump int c;
| highp bool a;
precision highp vec3; |
precision lowp sampler2D; precision highp int; |
| precision lowp float; float a;
#if 0\nwhile junk\n#endif\n |
#ifdef GL_ES\n#else\njunk\n#endif\n |
#if __VERSION__ != 100\njunk\n#endif\n |
#ifndef GL_FRAGMENT_PRECISION_HIGH\njunk\n#endif\n |
#if UNDEFINED\n#endif\n |
#if defined(A) && 1 + 1 == 2\njunk\n#elif 1\n#endif\n |
#if 1\n |
#endif\n |
#error stop\n |
#include "other"\n |
#pragma optimize(off)\n#pragma mine\n |
#line 100\n |
#\n |
#define GL_MINE 1\n |
#define A 1\n#define A 2\n |
#define A 1\n#undef A\n#define A 2\n |
#define CAT(a, b) a##b\n | float CAT(x, y);
#define F(a) (a * 2.0)\n | float x = F(1.0, 2.0);
#define A 1.0 + \\\n 2.0\n | float x = A;
| /* 注释 $ @ */ float a; // 注释 " '
| /* never closed
| int a = __LINE__ + __FILE__;
HEAD #version 100\n |
HEAD // first\n\n#version 100\n |
HEAD #version 120\n |
HEAD #version 330 core\n |
HEAD #version 300 es\n |
#version 100\n |
HEAD #extension GL_OES_standard_derivatives : enable\n | float a = fwidth(gl_FragCoord.x);
| float a = dFdx(gl_FragCoord.x);
HEAD #extension GL_EXT_frag_depth : enable\n | gl_FragDepthEXT = 0.5;
HEAD #extension GL_EXT_shader_texture_lod : enable\nuniform sampler2D s; | gl_FragColor = texture2DLodEXT(s, vec2(0.0), 0.0);
HEAD #extension GL_EXT_draw_buffers : require\n | gl_FragData[1] = vec4(1.0);
HEAD #extension GL_MADE_up : enable\n |
HEAD #extension GL_MADE_up : require\n |
HEAD #extension GL_OES_texture_3D : enable\nuniform lowp sampler3D s; |
HEAD #extension all : warn\n |
#extension GL_OES_standard_derivatives : enable\n |
varying vec3 v; || varying vec3 v; vec3 f() { return v; }
|| varying vec3 v;
|| varying vec3 v; vec3 f() { return v; }
varying vec3 v; ||
varying vec3 v; || varying vec4 v;
varying highp vec3 v; || varying lowp vec3 v;
varying vec3 v; || varying vec3 v; void f() { v = vec3(1.0); }
varying vec3 v[2]; || varying vec3 v[3];
invariant varying vec3 v; || invariant varying vec3 v;
invariant varying vec3 v; || varying vec3 v;
invariant gl_Position; ||
varying vec3 v; || varying vec4 v; vec4 f() { return v; }
invariant varying vec3 v; || varying vec3 v; vec3 f() { return v; }
uniform float u; float f() { return u; } || uniform float u;
uniform float u; || uniform float u; float f() { return u; }
uniform float u; float f() { return u; } || uniform float u; float f() { return u; }
uniform int u; int f() { return u; } || uniform int u; int f() { return u; }
|| invariant gl_FragCoord;
uniform float u; || uniform float u;
uniform float u; || uniform highp float u;
uniform mediump float u; || uniform float u;
uniform int u; || uniform int u;
uniform bool u; || uniform bool u;
uniform mediump vec2 u; || uniform vec3 u;
uniform mediump float u[2]; || uniform float u[3];
attribute float u; || uniform float u;
"""


def _shaders(case):
    case = case.replace("\\n", "\n").replace("\\\\", "\\")
    case = case.replace("LONG256", "a" * 256).replace("LONG257", "a" * 257)
    precision, vertex_globals, vertex_body, globals_, body = (
        "precision mediump float;\n",
        "",
        "",
        "",
        "",
    )
    if "||" in case:
        vertex_globals, globals_ = case.split("||")
    elif case.startswith("V:"):
        vertex_globals, vertex_body = case[2:].split("|")
    else:
        globals_, body = case.split("|")
    if globals_.startswith("HEAD "):
        precision, globals_ = "", f"{globals_[5:]}\n{precision}"
    return (
        f"{vertex_globals}\nvoid main() {{ gl_Position = vec4(0.0); {vertex_body}\n}}\n",
        f"{precision}{globals_}\nvoid main() {{ {body}\n}}\n",
    )


CASES = {case: _shaders(case) for case in _CASES.strip().split("\n")}
CASES["no precision"] = (CASES["| ;;"][0], "void main() { float a; }")
CASES["no main"] = (CASES["| ;;"][0], "void mane() {}")
