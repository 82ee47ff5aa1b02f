/** The part of the layout that is in view. */
/** @import { D3ZoomEvent, ZoomBehavior, ZoomTransform } from "d3" */
/** @import { RefObject } from "preact" */
/** @import { Point } from "app/graph/curves.js" */
/** @import { Box, Layout } from "app/graph/layout.js" */
import { d3 } from "app/base/d3.js";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";

const CLOSEST = 2.5;
const CLOSEST_FIT = 1.3;
/** It keeps the picture clear of the legend and the buttons. */
const MARGIN = { x: 16, y: 48 };

/**
 * Where the user has left each layout, for when they come back to it.
 * @type {WeakMap<Layout, { x: number, y: number, k: number }>}
 */
const lastViews = new WeakMap();

/**
 * Until the user moves it, it shows the whole layout. Then a resize keeps its middle.
 * @param {RefObject<SVGSVGElement | null>} surface
 * @param {Layout} layout
 */
export function useCamera(surface, layout) {
  const [view, setView] = useState({ transform: d3.zoomIdentity, width: 0, height: 0 });
  const camera = useMemo(() => {
    /** @type {ZoomBehavior<SVGSVGElement, unknown>} */
    const zoom = d3.zoom();
    const element = () => /** @type {SVGSVGElement} */ (surface.current);
    const target = () => d3.select(element());
    const size = () => element().getBoundingClientRect();
    let isRestoring = false;

    /** @param {Box} box */
    const viewOf = (box) => ({
      x: box.x + box.width / 2,
      y: box.y + box.height / 2,
      k: Math.min(
        CLOSEST_FIT,
        Math.max(40, size().width - 2 * MARGIN.x) / box.width,
        Math.max(40, size().height - 2 * MARGIN.y) / box.height,
      ),
    });
    /** @param {Point & { k: number }} middle */
    const look = ({ x, y, k }) =>
      zoom.transform(
        target(),
        d3.zoomIdentity.translate(size().width / 2 - x * k, size().height / 2 - y * k).scale(k),
      );
    const restore = () => {
      isRestoring = true;
      zoom.scaleExtent([viewOf(layout.bounds).k / 2, CLOSEST]);
      look(lastViews.get(layout) ?? viewOf(layout.bounds));
      isRestoring = false;
    };
    zoom.clickDistance(4).on("zoom", (/** @type {D3ZoomEvent<SVGSVGElement, unknown>} */ event) => {
      const { width, height } = size();
      const [x, y] = event.transform.invert([width / 2, height / 2]);
      if (!isRestoring) {
        lastViews.set(layout, { x, y, k: event.transform.k });
      }
      setView({ transform: event.transform, width, height });
    });
    return {
      attach() {
        target().call(zoom).on("dblclick.zoom", null);
        restore();
        const sizes = new ResizeObserver(restore);
        sizes.observe(element());
        return () => sizes.disconnect();
      },
      fit() {
        lastViews.delete(layout);
        restore();
      },
      /** @param {number} factor */
      zoomBy: (factor) => zoom.scaleBy(target(), factor),
      /** @param {Point} pixels */
      panBy({ x, y }) {
        const { k } = d3.zoomTransform(element());
        zoom.translateBy(target(), -x / k, -y / k);
      },
      /**
       * Moves only if the points are out of view, or too small to make out.
       * @param {Point[]} points
       */
      reveal(points) {
        const now = d3.zoomTransform(element());
        const [left = 0, right = 0] = d3.extent(points, (point) => point.x);
        const [top = 0, bottom = 0] = d3.extent(points, (point) => point.y);
        const box = {
          x: left - 80,
          y: top - 60,
          width: right - left + 160,
          height: bottom - top + 120,
        };
        const whole = viewOf(box);
        if (points.length > 0 && (now.k < 0.4 || !points.every((point) => shows(now, point)))) {
          look({ ...whole, k: Math.min(whole.k, Math.max(now.k, 0.8)) });
        }
      },
    };

    /**
     * @param {ZoomTransform} transform
     * @param {Point} point
     */
    function shows(transform, point) {
      const [x, y] = transform.apply([point.x, point.y]);
      return x > 20 && x < size().width - 20 && y > 20 && y < size().height - 20;
    }
  }, [layout]);
  useLayoutEffect(camera.attach, [camera]);
  return { view, camera };
}
