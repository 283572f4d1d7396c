// Drawing with WebGL2: render/shaders/sprites.glsl, on the textures that render/textures.py lays out.

const SIDE = 2048;

export class WebGl {
  static open(canvas, shader) {
    const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
    return gl && new WebGl(gl, shader);
  }

  constructor(gl, shader) {
    this.gl = gl;
    gl.canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    gl.canvas.addEventListener("webglcontextrestored", () => {
      this.#setUp(shader);
      this.onRestored?.();
    });
    this.#setUp(shader);
  }

  #setUp(shader) {
    const { gl } = this, program = gl.createProgram();
    for (const part of ["VERTEX", "FRAGMENT"]) {
      const stage = gl.createShader(gl[`${part}_SHADER`]);
      if (!stage) return; // The context is lost again already.
      gl.shaderSource(stage, `#version 300 es\n#define ${part}\n${shader}`);
      gl.compileShader(stage);
      gl.attachShader(program, stage);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
      throw new Error(`WebGL2 could not build the shader: ${gl.getProgramInfoLog(program)}`);
    }
    gl.useProgram(program);
    const names = ["frames", "stage_size", "filtering", "has_warp", "has_color", "has_additive"];
    this.uniforms = Object.fromEntries(names.map((name) => [name, gl.getUniformLocation(program, name)]));
    gl.uniform1i(this.uniforms.frames, 1);
    gl.enable(gl.BLEND);
    gl.disable(gl.DITHER);
    gl.blendFuncSeparate(gl.ONE, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE);
    // Direct3D and Metal take flat values from a triangle's first vertex, and emulate the last one slowly.
    const provoking = gl.getExtension("WEBGL_provoking_vertex");
    provoking?.provokingVertexWEBGL(provoking.FIRST_VERTEX_CONVENTION_WEBGL);

    this.textures = [];
    this.size = [];
    this.target = gl.createFramebuffer();
    this.picture = gl.createRenderbuffer();
    const integer = (place) => this.#column([place], () => gl.vertexAttribIPointer(place, 1, gl.INT, 0, 0));
    this.columns = {
      frame: integer(0),
      x: integer(1),
      y: integer(2),
      warp: this.#column([3, 4], () => {
        gl.vertexAttribPointer(3, 4, gl.FLOAT, false, 24, 0);
        gl.vertexAttribPointer(4, 2, gl.FLOAT, false, 24, 16);
      }),
      color: this.#column([5], () => gl.vertexAttribPointer(5, 4, gl.UNSIGNED_BYTE, true, 0, 0)),
      additive: this.#column([6], () => gl.vertexAttribPointer(6, 1, gl.UNSIGNED_BYTE, true, 0, 0)),
    };
  }

  #column(places, describe) {
    const { gl } = this, buffer = gl.createBuffer();
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    describe();
    for (const place of places) gl.vertexAttribDivisor(place, 1);
    return { buffer, places, room: 0 };
  }

  allocate(unit, height, layers) {
    const { gl } = this;
    gl.deleteTexture(this.textures[unit] ?? null);
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D_ARRAY, (this.textures[unit] = gl.createTexture()));
    gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, unit ? gl.RGBA32I : gl.RGBA8, SIDE, height, layers);
    gl.texParameteri(gl.TEXTURE_2D_ARRAY, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D_ARRAY, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    if (gl.getError() === gl.OUT_OF_MEMORY) throw new Error("The graphics card has no memory for this much art.");
  }

  write(heap, unit, layer, top, width, height, address) {
    const { gl } = this;
    const [format, type, Type] = unit ? [gl.RGBA_INTEGER, gl.INT, Int32Array] : [gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array];
    const data = new Type(heap, address, 4 * width * height);
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.texSubImage3D(gl.TEXTURE_2D_ARRAY, 0, 0, top, layer, width, height, 1, format, type, data);
  }

  paint(list) {
    const { gl } = this, { width, height } = list;
    if (gl.isContextLost()) return;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.target);
    if (width !== this.size[0] || height !== this.size[1]) this.#resize(width, height);
    gl.clearColor(...list.background.map((channel) => channel / 255), 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    this.filter = list.smooth ? gl.LINEAR : gl.NEAREST;
    if (!list.count) return;
    gl.uniform1i(this.uniforms.filtering, list.smooth);
    for (const [name, column] of Object.entries(this.columns)) {
      this.#upload(column, list[name]);
      gl.uniform1i(this.uniforms[`has_${name}`] ?? null, Boolean(list[name]));
    }
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, list.count);
  }

  #resize(width, height) {
    const { gl } = this, limit = gl.getParameter(gl.MAX_RENDERBUFFER_SIZE);
    if (Math.max(width, height) > limit) {
      throw new Error(`The stage is ${width}x${height} px, and this card draws at most ${limit} a side.`);
    }
    this.size = [width, height];
    gl.bindRenderbuffer(gl.RENDERBUFFER, this.picture);
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA8, width, height);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, this.picture);
    gl.viewport(0, 0, width, height);
    gl.uniform2f(this.uniforms.stage_size, width, height);
  }

  #upload(column, values) {
    const { gl } = this;
    for (const place of column.places) values ? gl.enableVertexAttribArray(place) : gl.disableVertexAttribArray(place);
    if (!values) return;
    gl.bindBuffer(gl.ARRAY_BUFFER, column.buffer);
    if (values.byteLength > column.room) {
      column.room = 2 * values.byteLength;
      gl.bufferData(gl.ARRAY_BUFFER, column.room, gl.STREAM_DRAW);
    }
    gl.bufferSubData(gl.ARRAY_BUFFER, 0, values);
  }

  // The canvas's rows count from the bottom.
  show(left, top, width, height) {
    const { gl } = this, upper = gl.canvas.height - top;
    if (gl.isContextLost()) return;
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
    gl.clearColor(0, 0, 0, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.blitFramebuffer(0, 0, ...this.size, left, upper, left + width, upper - height, gl.COLOR_BUFFER_BIT, this.filter);
  }
}
