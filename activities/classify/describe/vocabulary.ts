// The closed sets by which the feed filters.

export const KINDS = ['blog', 'portfolio', 'academic', 'art', 'resume', 'notes', 'links', 'homepage'] as const;
export type Kind = (typeof KINDS)[number];

/** Each topic, and words that seldom come up in any other. */
export const TOPIC_WORDS = {
  programming: `programming programmer software developer coding javascript typescript python rust golang java react
    compiler compilers frontend backend fullstack haskell lisp ruby kotlin entwickler développeur desarrollador
    desenvolvedor programación программист разработчик 编程 开发 プログラミング 개발`,
  ai: `ai ml llm llms nlp neural reinforcement pytorch tensorflow generative multimodal machine-learning deep-learning
    artificial-intelligence computer-vision 机器学习 人工智能 機械学習`,
  data: 'statistics statistical analytics visualization visualisation sql database databases data-science data-scientist',
  security: 'security cybersecurity infosec cryptography malware ctf pentesting vulnerability vulnerabilities',
  computing: `linux unix bsd openbsd emacs vim sysadmin devops kubernetes homelab self-hosting self-hosted retrocomputing
    networking operating-systems distributed-systems`,
  electronics: 'electronics hardware arduino raspberry fpga microcontroller circuits soldering robot robots robotics',
  design: 'designer ux typography typeface typefaces branding figma graphic-design diseñador diseñadora 设计 デザイン',
  art: `artist illustration illustrations illustrator painting paintings painter drawing drawings sculpture comics
    watercolour watercolor printmaking exhibition exhibitions kunst malerei artiste peinture artista 插画 イラスト`,
  photography: `photography photographer photographs photos camera cameras darkroom fotografie fotograf photographe
    fotografía fotografia 摄影 写真`,
  music: `music musician composer guitar piano synth synthesizer album albums songs songwriter jazz musik musique música
    музыка 音乐 音楽`,
  film: 'films movie movies cinema filmmaker cinematographer screenwriter anime documentary 电影 映画',
  games: 'games gaming gamedev videogames godot nintendo rpg roguelike chess tabletop spiele jeux juegos 游戏 ゲーム',
  writing: 'writer poetry poems poet fiction novelist essayist journalist journalism poesía poèmes стихи 写作',
  books: 'books novels literature bookshelf bücher livres libros livros книги 读书 読書',
  science: `physics physicist biology biologist chemistry astronomy astrophysics neuroscience ecology genomics quantum
    bioinformatics geology climate telescope`,
  mathematics: 'mathematics mathematical mathematician math maths algebra geometry topology theorem combinatorics 数学',
  philosophy: 'philosophy philosopher ethics epistemology theology religion meditation buddhism philosophie filosofía',
  history: 'historian historical medieval archaeology genealogy antiquity archaeologist',
  society: 'politics political sociology anthropology activism activist democracy feminism urbanism politik',
  business: `startup startups entrepreneur entrepreneurship marketing investing investor finance economics economist
    product-management`,
  languages: 'linguistics linguist translator translations etymology conlang phonology',
  food: `recipe recipes cooking baking food bread sourdough coffee wine brewing rezepte kochen recettes cuisine recetas
    cocina рецепты 美食 料理`,
  travel: 'travel travels traveling travelling backpacking trips reisen voyages viajes viagens путешествия 旅行',
  outdoors:
    'hiking gardening allotment birding birds birdwatching camping climbing wildlife plants wandern jardin garten',
  sport: 'marathon cycling bicycle bikes football soccer fitness swimming triathlon basketball tennis yoga',
  crafts: 'knitting sewing crochet woodworking pottery ceramics weaving embroidery quilting bookbinding diy',
  health: 'health medicine medical psychology nutrition therapy physician',
  family: 'parenting kids toddler daughter motherhood fatherhood grandchildren',
};

export type Topic = keyof typeof TOPIC_WORDS;
export const TOPICS = Object.keys(TOPIC_WORDS) as Topic[];
export const MAX_TOPICS = 3;
