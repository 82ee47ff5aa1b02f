// These builds export nothing. Each sets a global, which a module of app/ gives its type.
declare module "d3/global";
declare module "chart.js/global";
