const root = document.getElementById("graphiql");
const headers = { "X-CSRF-Token": root.dataset.csrf };
const fetcher = GraphiQL.createFetcher({
  url: "/graphql",
  headers,
  enableIncrementalDelivery: false,
  subscriptionUrl: `${location.origin.replace("http", "ws")}/graphql`,
  wsConnectionParams: headers,
});
const defaultQuery = `{
  movies(first: 10) {
    totalCount
    nodes { title year files { url } }
  }
}
`;
ReactDOM.createRoot(root).render(React.createElement(GraphiQL, { fetcher, defaultQuery }));
