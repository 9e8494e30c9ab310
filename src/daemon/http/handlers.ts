import type { Origin } from "../../workspaces/environment/origin.ts";
import type { Body, Output, Query } from "../../contract/operations.ts";
import type { OperationName, Params } from "../../contract/routes.ts";
import type { Principal } from "../authority/principal.ts";
import type { Pages } from "./pages.ts";

/** A request that has passed its operation's schemas. */
interface Call<Name extends OperationName> {
  params: Params<Name>;
  query: Query<Name>;
  body: Body<Name>;
  request: Request;
  principal: Principal;
  /** For an operation that makes new work. */
  origin?: Origin;
}

type Answer<Result> = Result | (Result extends (infer Item)[] ? Pages<Item> : never);

/** One function for each operation of the contract, so that a missing one does not compile. */
export type Handlers = {
  [Name in OperationName]: (
    call: Call<Name>,
  ) => Answer<Output<Name>> | Promise<Answer<Output<Name>>>;
};
