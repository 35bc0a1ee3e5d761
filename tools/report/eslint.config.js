import js from "@eslint/js";

const asMarkup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
    js.configs.recommended,
    {
        rules: {
            "no-undef": "off", // tsc knows the browser's names
            "no-shadow": "error",
            "no-var": "error",
            "prefer-const": "error",
            eqeqeq: "error",
            "no-restricted-properties": [
                "error",
                ...asMarkup.map((property) => ({ property, message: "Names must stay text." })),
            ],
        },
    },
];
